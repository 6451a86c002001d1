"""Plain text. People underline its headings and dash its lists, so it is Markdown without the markup."""

from harness.auditor.documents import markdown
from harness.auditor.documents.builder import Builder
from harness.auditor.documents.text import Text


def read(source: Text, builder: Builder) -> None:
    markdown.read(source, builder, markup=False)
