"""Draws the ratios that `speed` measured, as SVG."""

from dataclasses import dataclass

ROW, LEFT, WIDTH = 30, 100, 480


@dataclass
class Bar:
    name: str
    ratio: float


def chart(bars: list[Bar]) -> str:
    """A bar for each ratio. The white ground keeps it legible on a dark page."""
    scale = WIDTH / max(bar.ratio for bar in bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 20}" height="{ROW * (len(bars) + 1) + 10}"'
        ' font-family="sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LEFT}" y="20">Times as fast as LLVM</text>',
    ]
    for row, bar in enumerate(bars, 1):
        top = ROW * row
        parts += [
            f'<text x="{LEFT - 8}" y="{top + 18}" text-anchor="end">{bar.name}</text>',
            f'<rect x="{LEFT}" y="{top + 3}" width="{bar.ratio * scale:.0f}" height="20" fill="#9ecae1"/>',
            f'<text x="{LEFT + 6}" y="{top + 18}">{bar.ratio:.1f}x</text>',
        ]
    return "\n".join([*parts, "</svg>", ""])
