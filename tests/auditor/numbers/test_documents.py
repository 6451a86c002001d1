import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.auditor.documents import parse_document, read_document
from harness.errors import InputError

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)

MARKDOWN = """# Results

The *gap* on résumés
is 0.72 &mdash; see [the log](http://example.org/0.1). It ~~was 0.9~~ held.

```python
gap = 0.5
```

By set:

| Set | Gap |
| --- | --- |
| **Letters** | $-0.25$ |
"""
LATEX = r"""\documentclass{article}
\newcommand{\gap}{0.72}
\begin{document}
\section{Results}
The \emph{gap} on r\'esum\'es % 0.3
is \gap{} --- see \href{http://example.org/0.1}{the log}. It held.
\begin{verbatim}
gap = 0.5
\end{verbatim}
\begin{table}\caption{By set:}
\begin{tabular}{lc}\toprule Set & Gap \\ \cmidrule(lr){1-2} \textbf{Letters} & $-0.25$ \\ \bottomrule
\end{tabular}\end{table}
\end{document}
"""
HTML = """<html><head><title>0.2</title><style>p { opacity: 0.5 }</style></head><body><h1>Results</h1>
<p>The <em>gap</em> on r&eacute;sum&eacute;s
is 0.72 &mdash; see <a href="http://example.org/0.1">the log</a>. It <del>was 0.9</del> held.
<pre>gap = 0.5</pre>
<table><caption>By set:</caption><tr><th>Set<th>Gap<tr><td><b>Letters</b><td>-0.25</table>
"""


def notebook(markdown):
    cells = [
        {"cell_type": "code", "source": ["gap = 0.5"], "outputs": [{"text": "0.4"}]},
        {"cell_type": "markdown", "source": markdown.splitlines(keepends=True)},
    ]
    return json.dumps({"cells": cells}, indent=1)


def passages(source, suffix=".md"):
    return parse_document(source, Path(f"notes{suffix}")).passages


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("source", "suffix"),
    [(MARKDOWN, ".md"), (LATEX, ".tex"), (HTML, ".html"), (notebook(MARKDOWN), ".ipynb")],
)
def test_every_format_gives_the_same_passages(source, suffix, ending):
    source = source.replace("\n", ending)
    found = passages(source, suffix)
    sentences = ["The gap on résumés is 0.72 — see the log.", "It held."]
    assert [p.text for p in found] == ["Results", *sentences, "By set:", "Set", "Gap", "Letters", "-0.25"]
    cell = found[-1]
    assert (cell.headings, cell.lead_in, cell.column_header) == (("Results",), "By set:", "Gap")
    assert [other.text for other in cell.row] == ["Letters", "-0.25"]
    assert cell.offsets[0] == source.index("-0.25")


def test_plain_text_keeps_its_indented_lines_and_brackets():
    found = passages("Results\n=======\n\n    The gap is <0.5> and $3$.\n", ".txt")
    assert [(p.kind, p.text) for p in found] == [
        ("heading", "Results"),
        ("sentence", "The gap is <0.5> and $3$."),
    ]


def test_merged_cells_label_all_that_they_span():
    source = """<table><tr><th rowspan=2>Set<th colspan=2>Gap<tr><th>before<th>after
    <tr><td rowspan=2>letters<td>1<td>2<tr><td>3<td>4</table>"""
    last = passages(source, ".html")[-1]
    assert (last.column_header, [cell.text for cell in last.row]) == ("Gap after", ["letters", "3", "4"])


def test_notes_with_one_statement_a_line_are_not_one_sentence():
    assert len(passages("gap on letters 2.4\nrandom directions do little\nkl stays small\n")) == 3
    assert len(passages("The gap on the letters, which was large to begin with, fell\nto 0.72.\n")) == 1


def test_each_message_of_a_chat_is_a_sentence():
    assert len(passages("me: the gap is small, and that is all there was\nyou: the kl too?\n")) == 2
    chat = "so the gap on the letters went down, from 2.4 to 0.7\nnice?\nkl is small\nand so is p\n"
    assert len(passages(chat)) == 4


@seeded
@given(
    st.lists(
        st.sampled_from(["0.5", "é", "日本", "😀", "**0.5**", "`0.5`", "&amp;", "[0.5](x)", "\\|"]),
        min_size=1,
    ),
    st.sampled_from(["{}", "> {}", "- a\n  {}", "# {}", "|a|b|\n|-|-|\n|0.5|{}|", "1. a\n\t{}"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)
def test_each_repeat_of_a_number_has_its_own_line_and_column(words, block, ending, in_notebook):
    source = ("0.5 first.\n\n" + block.format("x " + " ".join(words))).replace("\n", ending)
    source = notebook(source).replace("gap = 0.5", "") if in_notebook else source
    document = parse_document(source, Path("notes.ipynb" if in_notebook else "notes.md"))
    found = [
        document.place(passage.offsets[at])
        for passage in document.passages
        for at in range(len(passage.text))
        if passage.text.startswith("0.5", at)
    ]
    lines = enumerate(source.splitlines(), 1)
    assert found == [
        (n, at + 1) for n, line in lines for at in range(len(line)) if line.startswith("0.5", at)
    ]


_MARKUP = [
    *"{}[]()<>$&%#*_`|\\~^-!\n\t\0",
    "\r\n",
    " ",
    "0.5",
    "a",
    "<td>",
    "<table>",
    "</table>",
    "<!--",
    "-->",
]
_MACROS = [
    "\\begin{tabular}",
    "\\end{tabular}",
    "\\frac",
    "\\def",
    "\\section",
    "\\multicolumn",
    "\\'",
    "\\verb",
]


@pytest.mark.parametrize("suffix", [".md", ".tex", ".html", ".txt"])
@seeded
@given(st.lists(st.sampled_from(_MARKUP + _MACROS), max_size=40))
def test_broken_markup_still_gives_passages_with_places(suffix, pieces):
    source = "".join(pieces)
    for passage in passages(source, suffix):
        assert len(passage.offsets) == len(passage.text) > 0
        assert all(0 <= offset < len(source) for offset in passage.offsets)


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("deep.md", ">" * 500 + " 0.5", "nested too deeply"),
        ("deep.tex", "{" * 5000, "nested too deeply"),
        ("broken.ipynb", '{"worksheets": []}', "not a notebook"),
        ("paper.pdf", "%PDF", "cannot audit a .pdf file"),
        (
            "notes.md",
            "It works. <!-- harness: ignore overstated-size -->",
            "notes.md:1:11: this comment gives no reason",
        ),
    ],
)
def test_a_write_up_that_cannot_be_read_says_why(tmp_path, name, source, message):
    (tmp_path / name).write_text(source)
    with pytest.raises(InputError, match=message):
        read_document(tmp_path / name)
