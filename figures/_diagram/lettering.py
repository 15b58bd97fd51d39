"""A label's text as an outline, so that the browser shows the same letters and maths as a still."""

import functools

from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path

_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
_LINE_SPACING = 1.2  # times the size of the font


@functools.lru_cache(maxsize=512)
def outline(text: str, size: float) -> str:
    """SVG path data in printer's points, with y down and the middle of the text at the origin."""
    font, lines = FontProperties(size=size), text.split("\n")
    _, least_height, least_descent = text_to_path.get_text_width_height_descent("lp", font, False)
    commands = []
    for row, line in enumerate(lines):
        if not line.strip():
            continue
        dollars = line.count("$") - line.count(r"\$")
        is_maths = dollars > 0 and dollars % 2 == 0
        plain = line if is_maths else line.replace(r"\$", "$")
        width, height, descent = text_to_path.get_text_width_height_descent(plain, font, is_maths)
        baseline = max(descent, least_descent) - max(height, least_height) / 2
        baseline += ((len(lines) - 1) / 2 - row) * _LINE_SPACING * size
        path = TextPath((-width / 2, baseline), line, prop=font)
        for numbers, code in path.iter_segments(simplify=False):
            places = " ".join(f"{x:.2f} {-y:.2f}" for x, y in numbers.reshape(-1, 2).tolist())
            commands.append("Z" if code == Path.CLOSEPOLY else _COMMANDS[code] + places)
    return "".join(commands)
