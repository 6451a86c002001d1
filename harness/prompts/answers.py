"""A readout's answers: their text, their tokens in context, and probabilities that do not overlap."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from tokenizers import Encoding

from harness.plan.model import Entry
from harness.plan.templates import ANSWER_KEYS, fill
from harness.prompts.prompt import Ids, Prompt

_LAST_WORD = re.compile(r"[A-Za-z]{1,20}[:,.?!]?\Z")
_WORD = re.compile(r"[A-Za-z0-9]")


def answer_templates(readout: Entry) -> list[str]:
    if "scale" in readout:
        low, high = readout["scale"]
        return [str(number) for number in range(low, high + 1)]
    return [answer for key in ANSWER_KEYS for answer in readout.get(key, ())]


def run_together(readout: Entry, cells: Mapping[str, str]) -> str | None:
    """The prompt's last word with an answer, if no space parts them: a slip, or a word's ending."""
    # A chat's own text ends in its template's opening of the answer.
    prompt = "" if readout["chat"] else readout["prompt"]
    last = _LAST_WORD.search((fill(prompt, cells) + fill(readout["prefill"], cells))[-21:])
    answers = (fill(template, cells) for template in answer_templates(readout))
    joined = next(filter(_WORD.match, answers), None)
    return last[0] + joined if last and joined else None


def split_answers(text: str, wholes: Sequence[Encoding], special: Collection[int]) -> Prompt:
    """The prompt ends at the last token, within `text`, that every encoding of text plus answer shares."""
    sequences = [tuple(whole.ids) for whole in wholes]
    shared = next(
        (at for at, column in enumerate(zip(*sequences, strict=False)) if len(set(column)) > 1),
        min(map(len, sequences)),
    )
    for whole, ids in zip(wholes, sequences, strict=True):
        while shared:
            start, end = whole.token_to_chars(shared - 1) or (0, 0)
            # Some special tokens swallow the spaces after them, an answer's too.
            if end <= len(text) or (ids[shared - 1] in special and start < len(text)):
                break
            shared -= 1
    return Prompt(sequences[0][:shared], tuple(ids[shared:] for ids in sequences))


def exclusive(log_probs: np.ndarray, prompts: Sequence[Prompt]) -> np.ndarray:
    """[…, prompts, answers] log probabilities, with no continuation counted for two answers.

    Where digits are tokens, the probability of "1" includes that of "10". The longer answer keeps it.
    """
    result = np.array(log_probs, dtype=np.float64)
    for row, prompt in enumerate(prompts):
        # Longest first, so that what is taken away has had its own extensions taken away.
        for at, answer in sorted(enumerate(prompt.answers), key=lambda item: -len(item[1])):
            if longer := _extensions(answer, prompt.answers):
                taken = np.exp(result[..., row, longer] - result[..., row, at, None]).sum(axis=-1)
                result[..., row, at] += np.log(np.maximum(1 - taken, np.finfo(np.float32).eps))
    return result


def _extensions(answer: Ids, answers: Sequence[Ids]) -> list[int]:
    return [
        at for at, other in enumerate(answers) if len(other) > len(answer) and other[: len(answer)] == answer
    ]
