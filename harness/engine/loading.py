"""Loads a model's weights, and nothing else of it: no code is run and nothing is unpickled."""

from copy import deepcopy
from typing import Any

import nnsight
import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from harness.engine import Engine, Settings
from harness.engine.budget import out_of_memory
from harness.engine.calling import quietly
from harness.engine.kernels import Kernels, keep_freed_memory
from harness.engine.lanes import lanes_for_cpu
from harness.engine.network import Network, Unsupported
from harness.engine.runner import Runner
from harness.engine.scheduler import unsupported
from harness.errors import InputError, Problem, RunError, listed
from harness.prompts.prompt import ModelFiles


def load_engine(files: ModelFiles, dtype: str, settings: Settings) -> Engine:
    name = files.location
    if settings.remote is True and files.local:
        raise InputError(
            Problem(name, "NDIF cannot run a model in a folder", "name a hub model that it hosts")
        )
    try:
        with quietly():
            return Runner(_load(files, dtype, settings), name, settings)
    except Unsupported as reason:
        raise unsupported(name, reason) from reason
    except (OSError, ValueError, KeyError, RuntimeError, MemoryError, ImportError, SafetensorError) as error:
        if out_of_memory(error):
            help = "use dtype: bfloat16 in the plan, or spread the model over devices with device_map=auto"
            raise RunError(Problem(name, "the model's weights do not fit in memory", help)) from error
        message = f"the model could not be loaded: {first_line(error)}"
        help = (
            "use a causal language model that transformers knows, with complete .safetensors weights: "
            "pickled weights and a model's own code are never loaded"
        )
        raise InputError(Problem(name, message, help)) from error


def _load(files: ModelFiles, dtype: str, settings: Settings) -> Network:
    config = AutoConfig.from_pretrained(files.location, **pinned(files))
    options: dict[str, Any] = {"dtype": getattr(torch, dtype)}
    if getattr(config.get_text_config(), "attn_logit_softcapping", None):
        options["attn_implementation"] = "eager"  # no fused kernel has the soft cap
    tokenizer = PreTrainedTokenizerFast.from_pretrained(files.location, **pinned(files))
    wrapping = {"task": "text-generation", "tokenizer": tokenizer}
    if settings.remote is True:
        hosted = nnsight.TransformersModel(files.location, **wrapping, **pinned(files), **options)
        return Network([hosted], Kernels())

    device_map = settings.device_map or {"": choose_device(settings.device)}
    loaded: Any = AutoModelForCausalLM.from_pretrained(
        files.location,
        use_safetensors=True,
        use_kernels=False,  # by default, transformers fetches compiled code from the hub
        device_map=device_map,
        output_loading_info=True,
        **pinned(files),
        **options,
    )
    model, report = loaded
    if report["missing_keys"]:  # transformers would fill them with random numbers
        raise Unsupported(f"its files lack the weights {listed(sorted(report['missing_keys']), most=3)}")
    models, kernels = [model], Kernels()
    if not (settings.device_map or settings.remote) and model.device.type == "cpu" and dtype == "float32":
        models += [_sharing_weights(model) for _ in range(lanes_for_cpu() - 1)]
        kernels = Kernels(*models)
        keep_freed_memory()
    # Told no device, the pipeline inside nnsight would move the model to the first GPU.
    placing = {} if hasattr(model, "hf_device_map") else {"device": model.device}
    return Network([nnsight.TransformersModel(each, **wrapping, **placing) for each in models], kernels)


def _sharing_weights(model: Any) -> Any:
    return deepcopy(model, {id(tensor): tensor for tensor in (*model.parameters(), *model.buffers())})


def pinned(files: ModelFiles) -> dict[str, Any]:
    """What every loader is told."""
    return {"revision": None if files.local else files.revision, "trust_remote_code": False}


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def choose_device(name: str) -> str:
    present = ["cpu", *(["mps"] if torch.backends.mps.is_available() else [])]
    if count := torch.cuda.device_count():
        present += [*(f"cuda:{index}" for index in range(count)), "cuda"]
    if name != "auto" and name not in present:
        help = f"use one of: auto, {', '.join(present)}"
        raise InputError(Problem(f"device={name}", "this machine has no such device", help))
    return present[-1] if name == "auto" else name
