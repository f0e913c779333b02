"""Quarter turns of rectangles. The origin is the top left corner, and turns are clockwise."""

from extraction.document import Box

Edges = tuple[float, float, float, float]
Size = tuple[float, float]


def turn_size(size: Size, degrees: int) -> Size:
    return (size[1], size[0]) if degrees % 180 else size


def turn_edges(edges: Edges, page: Size, degrees: int) -> Edges:
    """Where a rectangle lies once its page is turned."""
    left, top, right, bottom = edges
    width, height = page
    match degrees % 360:
        case 90:
            return height - bottom, left, height - top, right
        case 180:
            return width - right, height - bottom, width - left, height - top
        case 270:
            return top, width - right, bottom, width - left
    return edges


def viewer_box(edges: Edges, page: Size, turn: int = 0) -> Box:
    """The box of a rectangle on a page that is the viewer's, turned by `turn`."""
    width, height = page
    left, top, right, bottom = edges
    relative = (
        left / width if left > 0 else 0.0,
        top / height if top > 0 else 0.0,
        right / width if right < width else 1.0,
        bottom / height if bottom < height else 1.0,
    )
    return Box(*(turn_edges(relative, (1, 1), -turn) if turn else relative))
