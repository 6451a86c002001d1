import numpy as np
import pytest
from tokenizers import AddedToken, Tokenizer

from harness.errors import InputError
from harness.prompts.answers import exclusive
from harness.prompts.prompt import Prompt
from tests.prompts.models import GPT2, SMOL, encoded, prompter, row, sentencepiece_like


@pytest.mark.parametrize(
    ("model", "text", "answers", "prompt_pieces", "answer_pieces"),
    [
        (GPT2, "It was", [" bad", " good"], ["It", " was"], [[" bad"], [" good"]]),
        # A trailing space joins the answer where the tokenizer joins them, and only there.
        (GPT2, "Score: ", ["1", "2"], ["Score", ":"], [[" 1"], [" 2"]]),
        (SMOL, "Score: ", ["1", "2"], ["Score", ":", " "], [["1"], ["2"]]),
        # What the answers share, but the prompt's text lacks, is no part of the prompt.
        (SMOL, "Score:", [" 1", " 2"], ["Score", ":"], [[" ", "1"], [" ", "2"]]),
        (GPT2, "In", [" New York", " New Delhi"], ["In"], [[" New", " York"], [" New", " Delhi"]]),
        # Alone, this prompt would end in one token for both line breaks.
        (GPT2, "Say\n\n", ["Yes", "No"], ["Say", "\n", "\n"], [["Yes"], ["No"]]),
        (GPT2, "The cat", ["s", " is"], ["The"], [[" cats"], [" cat", " is"]]),
    ],
)
def test_answers_are_tokenised_in_context(model, text, answers, prompt_pieces, answer_pieces):
    prompt, pieces = encoded(model, text, probability=answers), prompter(model).pieces
    assert pieces(prompt.ids) == prompt_pieces
    assert [pieces(answer) for answer in prompt.answers] == answer_pieces


def test_answers_may_be_whole_sentences_from_the_row():
    cells = {"good": "Cats sleep.", "bad": "Cats sleeps."}
    prompt = encoded(GPT2, "", bos=True, cells=cells, prompt="", logit_diff=["{good}", "{Bad}"])
    assert prompt.ids == (50256,)
    assert [prompter(GPT2).decode(answer) for answer in prompt.answers] == list(cells.values())


def test_a_special_token_that_swallows_spaces_stays_in_the_prompt(tmp_path):
    path = str(sentencepiece_like(tmp_path) / "tokenizer.json")
    tokenizer = Tokenizer.from_file(path)
    tokenizer.add_special_tokens([AddedToken("<|assistant|>", rstrip=True)])
    tokenizer.save(path)
    prompt = encoded(tmp_path, "a", prompt="{text}<|assistant|>", logit_diff=[" good", " bad"])
    assert prompt.ids[-1] == tokenizer.token_to_id("<|assistant|>")


def test_ten_is_not_counted_as_one():
    prompt = encoded(SMOL, "Score: ", scale=[0, 10])
    assert [prompter(SMOL).decode(answer) for answer in prompt.answers] == list(map(str, range(11)))
    # A model that is nearly sure of "10" gives the token "1" nearly all its probability.
    chances = [0.0, 0.95, *[0.005] * 8, 0.9]
    with np.errstate(divide="ignore"):
        log_probs = np.log([[chances]]) + 7
    assert np.exp(exclusive(log_probs, [prompt]) - 7)[0, 0] == pytest.approx([0, 0.05, *[0.005] * 8, 0.9])


def test_nested_answers_are_each_counted_once():
    prompts = [Prompt((9,), ((1, 0), (1,), (1, 0, 0), (1, 1))), Prompt((9,), ((1,), (2,), (3,), (4, 1)))]
    chances = np.exp(exclusive(np.log([[0.5, 0.9, 0.2, 0.1]] * 2), prompts))
    assert chances == pytest.approx(np.array([[0.3, 0.3, 0.2, 0.1], [0.5, 0.9, 0.2, 0.1]]))


@pytest.mark.parametrize(
    ("text", "readout", "words"),
    [
        ("a", {"logit_diff": [" {text}", " a"]}, "' a' and ' a' have the same tokens"),
        ("a", {"logit_diff": ["", " b"]}, "the answer '' has no tokens"),
        ("", {}, "no token of its own"),
        ("", {"bos": True}, "no token of its own"),
        ("cat", {"logit_diff": ["s", " is"]}, "no token of its own"),
        (" a" * 1025, {}, "1,025 tokens, where the model's context holds 1,024"),
        (" a" * 1024, {"bos": True}, "1,025 tokens"),
        (" a" * 1023, {"logit_diff": [" b", " b c"]}, "1,023 tokens and 2 for the answer"),
        (" a" * 1000, {"sample": {"max_tokens": 32}}, "1,000 tokens and 32 for the answer"),
    ],
    ids=range(9),
)
def test_a_row_that_cannot_be_read_is_named(text, readout, words):
    with pytest.raises(InputError) as caught:
        encoded(GPT2, text, **readout)
    [problem] = caught.value.problems
    assert problem.place == "rows.csv:2"
    assert words in problem.message


def test_a_prompt_that_fills_the_context_is_whole():
    assert len(encoded(GPT2, " a" * 1024).ids) == 1024


def test_many_bad_rows_are_counted_not_listed():
    with pytest.raises(InputError) as caught:
        prompter(GPT2).encode({}, [row("", line) for line in range(300)], "plan.yaml")
    assert len(caught.value.problems) == 6
    assert "295 more rows" in str(caught.value)
