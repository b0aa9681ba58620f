"""A bar chart that fits its width."""

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from shortlist.frontend.charts import Bar, Chart, cells, drawn
from shortlist.tui.themes import STATUS_LOOKS
from shortlist.tui.widgets import styled


class ChartView(Widget):
    def __init__(self, colour: str) -> None:
        super().__init__()
        self._colour = colour
        self.chart = Chart("", [], "Counting…")

    def show(self, chart: Chart) -> None:
        self.chart, self.border_title = chart, styled.text(chart.title)
        stacked = any("" not in bar.parts for bar in chart.bars)
        legend = [styled.text(name, f"${STATUS_LOOKS[name][1]}") for name in ("later", "queued", "read", "dismissed")]
        self.border_subtitle = styled.joined(legend, " ") if stacked else None
        self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(2, len(self.chart.bars))

    def _shape(self, bar: Bar, width: int) -> Content:
        if "" in bar.parts:
            return Content.styled(drawn(bar.parts[""], width), self._colour)
        colours = {name: "line" if name == "new" else colour for name, (_, colour) in STATUS_LOOKS.items()}
        return Content.assemble(*(("━" * n, f"${colours[name]}") for name, n in cells(bar.parts, width).items()))

    def render(self) -> Content:
        bars = self.chart.bars
        if not bars:
            return styled.text(self.chart.if_empty, "$muted")
        labels = min(max(styled.text(bar.label).cell_length for bar in bars), max(4, self.size.width * 2 // 5))
        figures = max(len(bar.figure) for bar in bars)
        room = max(1, self.size.width - labels - figures - 2)
        return Content("\n").join(
            Content(" ").join(
                [
                    styled.text(bar.label).truncate(labels, ellipsis=True, pad=True),
                    self._shape(bar, room).truncate(room, pad=True),
                    Content.styled(bar.figure.rjust(figures), "$muted"),
                ]
            )
            for bar in bars
        )
