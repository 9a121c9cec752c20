"""Declarations by `ast`, and imports by importlib's finders. None of the repository's code is run."""

import ast
import json
import os
import sys
from collections.abc import Iterator
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import resolve_name
from pathlib import Path

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
ROOT = Path.cwd()


def declarations(node: ast.AST, owner: str) -> Iterator[dict]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield {"name": owner + child.name, "line": child.lineno}
            if isinstance(child, ast.ClassDef):
                yield from declarations(child, f"{owner}{child.name}.")
        elif not isinstance(child, (ast.expr, ast.For, ast.While)):
            for name in assigned_names(child):
                yield {"name": owner + name.id, "line": name.lineno}
            yield from declarations(child, owner)


def assigned_names(node: ast.AST) -> list[ast.Name]:
    # Python before 3.12 has no `type` statement, and so no class for it.
    field = {"Assign": "targets", "AnnAssign": "target", "TypeAlias": "name"}.get(type(node).__name__)
    if field is None:
        return []
    targets = getattr(node, field)
    return [
        name
        for target in (targets if isinstance(targets, list) else [targets])
        for name in ast.walk(target)
        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    ]


def search_path(file: Path) -> list[Path]:
    """The folder above the file's outermost package, then each project that holds it, as if installed."""
    base = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    inside = [folder for folder in file.parents if folder.is_relative_to(ROOT)]
    projects = [folder for folder in inside if any((folder / name).exists() for name in PROJECT_FILES)]
    return [base] + [folder / "src" if (folder / "src").is_dir() else folder for folder in projects]


def find(name: str, folders: list) -> ModuleSpec | None:
    spec = None
    for part in name.split("."):
        finders = [FileFinder(str(folder), (SourceFileLoader, [".py", ".pyi"])) for folder in folders]
        specs = [found for finder in finders if (found := finder.find_spec(part))]
        if not specs:
            return None
        # A folder without `__init__.py` counts only if no module has its name.
        spec = next((each for each in specs if each.origin), specs[0])
        folders = spec.submodule_search_locations or []
    return spec


def targets_of(source: str, names: list[str], file: Path, stems: set[str]) -> list[str] | None:
    folders = search_path(file)
    module = source
    if source.startswith("."):
        # Named from the root, a relative import also works in a namespace package.
        folders = [ROOT]
        module = resolve_name(source, ".".join(file.parent.relative_to(ROOT).parts))
    spec = find(module, folders)
    if spec is None:
        first = module.split(".")[0]
        # A module that the repository has elsewhere may be put on `sys.path` at run time.
        return None if first in stems and first not in sys.stdlib_module_names else []
    specs = [find(f"{module}.{name}", folders) or spec for name in names] or [spec]
    return sorted({os.path.relpath(each.origin) for each in specs if each.origin})


def imports(tree: ast.AST, file: Path, stems: set[str]) -> Iterator[dict]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            wanted = [(alias.name, []) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            wanted = [("." * node.level + (node.module or ""), [alias.name for alias in node.names])]
        else:
            continue
        for source, names in wanted:
            yield {"line": node.lineno, "source": source, "targets": targets_of(source, names, file, stems)}


def describe(path: str, stems: set[str]) -> dict:
    try:
        tree = ast.parse(Path(path).read_bytes())
    except SyntaxError as error:
        return {"error": str(error)}
    return {"declarations": list(declarations(tree, "")), "imports": list(imports(tree, ROOT / path, stems))}


def main() -> None:
    paths = sys.stdin.read().split("\n")
    stems = {part for path in paths for part in Path(path).with_suffix("").parts}
    json.dump({path: describe(path, stems) for path in paths}, sys.stdout)


main()
