"""Turns rows into token ids. Every prompt is tokenised here and nowhere else."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from tokenizers import Encoding

from harness.data.rows import Row
from harness.errors import InputError, Problem
from harness.plan.faults import shown
from harness.plan.model import Entry
from harness.plan.templates import PLAIN_READOUT
from harness.prompts.answers import answer_templates, split_answers
from harness.prompts.chat import chat_text
from harness.prompts.configuration import language_config, read_settings, shape_of, token_ids
from harness.prompts.hub import settings_folder
from harness.prompts.literal import MARK, LiteralEncoder
from harness.prompts.prompt import Ids, ModelFiles, Prompt
from harness.prompts.vocabulary import load_vocabulary

ROWS_A_BATCH = 256  # an encoding takes far more memory than its ids
ROWS_NAMED = 5  # for each kind of problem


class Prompter:
    def __init__(self, files: ModelFiles, *, bos: bool | None, date: str) -> None:
        """`bos` is the plan's; `date`, in ISO form, is what a chat template sees as today."""
        folder, name = settings_folder(files), files.location
        config = language_config(folder, name)
        self.shape = shape_of(config, name)
        self._vocabulary = load_vocabulary(folder, name)
        self._tokenizer = self._vocabulary.tokenizer
        self._encoder = LiteralEncoder(self._tokenizer)
        self._bos, self._date = bos, date

        generation = read_settings(folder / "generation_config.json")
        stops = (*token_ids(generation, "eos_token_id"), *token_ids(config, "eos_token_id"))
        self.stop = frozenset((*stops, *self._named("eos_token")))
        self._start = (
            self._vocabulary.start or self._named("bos_token") or tuple(token_ids(config, "bos_token_id"))
        )
        if bos and not self._start:
            raise InputError(Problem(name, "the model has no BOS token", "remove `bos: true` from the plan"))

    def decode(self, ids: Sequence[int]) -> str:
        return self._tokenizer.decode(list(ids), skip_special_tokens=False)

    def pieces(self, ids: Sequence[int]) -> list[str]:
        """The text of each token. Part of a character shows as U+FFFD."""
        # Some decoders drop the space that starts a text, so each token is decoded after another.
        lead = self._tokenizer.encode("a").ids
        lead_text = self.decode(lead)
        return [self.decode([*lead, id]).removeprefix(lead_text) for id in ids]

    def encode(self, readout: Entry, rows: Sequence[Row], place: str) -> list[Prompt]:
        """`place` is the readout's. The error names the rows that cannot be read as the plan says."""
        readout = {**PLAIN_READOUT, **readout}
        answers = answer_templates(readout)
        prompts = []
        problems: dict[str, list[Problem]] = defaultdict(list)
        for at in range(0, len(rows), ROWS_A_BATCH):
            batch = rows[at : at + ROWS_A_BATCH]
            texts = [self._text(readout, row, place) for row in batch]
            endings = [[self._encoder.fill(answer, row.cells) for answer in answers] for row in batch]
            wholes = [text + end for text, ends in zip(texts, endings, strict=True) for end in ends or [""]]
            encodings = iter(self._encoder.encode(wholes))
            for row, text, ends in zip(batch, texts, endings, strict=True):
                own = list(islice(encodings, len(ends) or 1))
                body = split_answers(text, own, self._encoder.special) if ends else Prompt(tuple(own[0].ids))
                prompts.append(Prompt(self._started(body.ids, readout.get("chat", False)), body.answers))
                if flaw := self._flaw(readout, prompts[-1], text, ends, own):
                    message = f"{flaw[0]}, in the row {_excerpt(row.text)} (see {place})"
                    problems[flaw[1]].append(Problem(row.place or place, message, flaw[1]))
        if problems:
            raise InputError(*(problem for alike in problems.values() for problem in _first(alike, place)))
        return prompts

    def _named(self, key: str) -> Ids:
        named = self._vocabulary.named
        id = self._tokenizer.token_to_id(named[key]) if key in named else None
        return () if id is None else (id,)

    def _text(self, readout: Entry, row: Row, place: str) -> str:
        fill, vocabulary = self._encoder.fill, self._vocabulary
        text = fill(readout["prompt"], row.cells)
        if readout.get("chat"):
            system = fill(readout["system"], row.cells) if "system" in readout else None
            text = chat_text(
                vocabulary.chat_template, system, text, tokens=vocabulary.named, date=self._date, place=place
            )
        return text + fill(readout["prefill"], row.cells)

    def _started(self, ids: Ids, chat: bool) -> Ids:
        """With the BOS once or not at all."""
        start, rest = self._start, ids
        while start and rest[: len(start)] == start:
            rest = rest[len(start) :]
        has_start = len(rest) < len(ids)
        if chat and self._bos is False:
            # Where the BOS also opens every turn, as in SmolLM2, the first is part of a turn.
            wanted = has_start and start[0] in rest
        elif self._bos is None and not chat:
            wanted = has_start or bool(self._vocabulary.start)
        else:
            wanted = has_start or bool(self._bos)
        return start + rest if wanted else rest

    def _flaw(
        self, readout: Entry, prompt: Prompt, text: str, answers: list[str], wholes: list[Encoding]
    ) -> tuple[str, str] | None:
        """The fact and the way out, if the prompt would give no number or a wrong one."""
        if not prompt.ids or not (text or answers or "sample" in readout):
            advice = "give it text; to score answers from the very start, set `bos: true`"
            return "the prompt has no token of its own", advice
        if not all(map(self._encoder.stayed_text, [text + answer for answer in answers or [""]], wholes)):
            return "this tokenizer reads part of the text as a special token", "remove or mask that part"
        first_with: dict[Ids, str] = {}
        for ids, answer in zip(prompt.answers, answers, strict=True):
            if not ids:
                return f"the answer {_excerpt(answer)} has no tokens", "give every answer some text"
            if ids in first_with:
                fact = f"the answers {_excerpt(first_with[ids])} and {_excerpt(answer)} have the same tokens"
                return fact, "give answers that the model can tell apart"
            first_with[ids] = answer
        after = (
            readout["sample"]["max_tokens"]
            if "sample" in readout
            else max(map(len, prompt.answers), default=0)
        )
        if self.shape.context and len(prompt.ids) + after > self.shape.context:
            length = f"{len(prompt.ids):,} tokens" + (f" and {after:,} for the answer" if after else "")
            fact = f"the prompt is too long: {length}, where the model's context holds {self.shape.context:,}"
            return fact, "shorten the row or the template, or leave the row out; prompts are never cut"
        return None


def _first(alike: list[Problem], place: str) -> list[Problem]:
    more = Problem(place, f"{len(alike) - ROWS_NAMED:,} more rows have that problem", alike[0].help)
    return alike if len(alike) <= ROWS_NAMED else [*alike[:ROWS_NAMED], more]


def _excerpt(text: str) -> str:
    return shown(text.replace(MARK, ""))
