"""Which names a notebook's statements read and bind, found without running them."""

import ast
import keyword
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

_IPYTHON_LINE = re.compile(r"^([ \t]*(?:[\w, ]+= *)?)[%!](.*)", re.MULTILINE)
_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
CHECK_CALL = re.compile(r"""\bcheck\(\s*(?:name\s*=\s*)?["'](\w+\.\w+)["']""")


def exercises_in(source: str) -> set[str]:
    """The exercises that a cell checks. It need not be valid Python."""
    return set(CHECK_CALL.findall(source))


def words_in(source: str) -> set[str]:
    return {word for word in re.findall(r"\w+", source) if word.isidentifier()} - {*keyword.kwlist}


def parse(source: str) -> ast.Module:
    """A cell's code. An IPython line, such as `%time f(x)`, becomes a list of its words."""
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.parse(
            _IPYTHON_LINE.sub(lambda line: f"{line[1]}[{', '.join(words_in(line[2]))}]", source)
        )


def statements_in(source: str) -> list[ast.stmt]:
    """None at all if the cell is unfinished work, which Python cannot parse."""
    try:
        return parse(source).body
    except (SyntaxError, ValueError):
        return []


def _in_same_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, _FUNCTIONS | _COMPREHENSIONS | ast.ClassDef):
        for child in ast.iter_child_nodes(node):
            yield from _in_same_scope(child)


def bound_by(*nodes: ast.AST) -> set[str]:
    names = set()
    for node in (each for top in nodes for each in _in_same_scope(top)):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ClassDef(name):
                names.add(name)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                names.add(name)
            case ast.alias(name, asname):
                names.add(asname or name.partition(".")[0])
    return names


def read_by(*nodes: ast.AST) -> set[str]:
    """The names that the code takes from outside itself."""
    names = set()
    for node in nodes:
        children = list(ast.iter_child_nodes(node))
        inner = read_by(*children)
        match node:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                inner.add(name)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                inner = inner - bound_by(*children) | read_by(node.args)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                inner = inner - bound_by(*children) | read_by(node.generators[0].iter)
            case ast.For():
                inner = inner - bound_by(node.target) | read_by(node.iter)
        names |= inner
    return names


def _changes(statement: ast.stmt, name: str) -> bool:
    """Whether it is like `name.add(...)` or `name[key] = ...`."""
    for node in _in_same_scope(statement):
        match node:
            case (
                ast.Expr(ast.Call(ast.Attribute(ast.Name(owner))))
                | ast.Subscript(ast.Name(owner), ctx=ast.Store())
                | ast.Attribute(ast.Name(owner), ctx=ast.Store())
            ) if owner == name:
                return True
    return False


def needed_for(
    names: Iterable[str], statements: Sequence[ast.stmt], known: Collection[str] = ()
) -> list[ast.stmt]:
    """Those of the `statements` that give the `names` their last values, in their order.

    The `known` names have values already.
    """
    bound, end = [bound_by(each) for each in statements], len(statements)
    wanted = [(name, end) for name in names]
    chosen: set[int] = set()
    while wanted:
        name, before = wanted.pop()
        last = max((index for index in range(before) if name in bound[index]), default=None)
        if name in known or last is None:
            continue
        found = {last}
        if not isinstance(statements[last], ast.Import | ast.ImportFrom):
            found |= {index for index in range(last, before) if _changes(statements[index], name)}
        for index in found - chosen:
            chosen.add(index)
            wanted += [(each, index) for each in read_by(statements[index])]
            # A function reads its global names when it is called, which may be at the end.
            functions = (n for n in ast.walk(statements[index]) if isinstance(n, _FUNCTIONS))
            wanted += [(each, end) for each in read_by(*functions) & read_by(statements[index])]
    return [statements[index] for index in sorted(chosen)]
