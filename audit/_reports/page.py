"""What the HTML reports share: one template folder, with everything inlined."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from audit._reports.common import printable, version


def render_page(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("audit._reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(template).render(version=version(), **values)
