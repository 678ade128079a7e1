"""Writing a study as Markdown, with its charts beside it."""

from pathlib import Path

from ...files.text import write_whole
from ..charts import picture
from ..document import Document, document_markdown


def publish(folder: Path, name: str, document: Document) -> None:
    """Write `name`.md to `folder`, and a numbered picture for each chart."""
    exhibits = (exhibit for section in document.sections for exhibit in section.exhibits)
    charts = {exhibit.title: exhibit.chart for exhibit in exhibits if exhibit.chart}
    files = {title: f"{name}-{number}.png" for number, title in enumerate(charts, start=1)}
    for title, chart in charts.items():
        write_whole(folder / files[title], picture(chart, "png"))
    write_whole(
        folder / f"{name}.md", f"{document_markdown(document, files)}\nRebuilt by `grapplewise study {name}`.\n"
    )
