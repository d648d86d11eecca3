"""JUnit XML: a test case for each check."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from audit._reports.common import printable, severity_counts, where
from audit._reports.report import Report


def render(report: Report) -> str:
    root = Element("testsuites", name="benchlint")
    suite = SubElement(root, "testsuite", name=printable(report.benchmark.name))
    obstacles = report.obstacles
    for result in report.results:
        case = SubElement(suite, "testcase", classname="benchlint", name=result.check)
        lines = [
            printable(
                f"{finding.severity}{' (waived)' if finding.waiver else ''} {where(finding)}: {finding.message} {finding.hint}"
            )
            for finding in result.findings
        ]
        if failing := tuple(filter(report.fails, result.findings)):
            SubElement(case, "failure", message=severity_counts(failing), type=result.check).text = "\n".join(lines)
        elif f"{result.check}: {result.reason}" in obstacles:
            SubElement(case, "error", message=printable(result.reason or ""), type=result.status)
        elif result.status in ("skipped", "not_applicable"):
            SubElement(case, "skipped", message=printable(result.reason or ""))
        else:
            SubElement(case, "system-out").text = "\n".join([printable(result.summary), *lines])
    if obstacles and suite.find("*/error") is None:
        SubElement(
            SubElement(suite, "testcase", classname="benchlint", name="audit"), "error", message=printable(obstacles[0])
        )
    for element in (root, suite):
        element.set("tests", str(len(suite)))
        for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(name, str(len(suite.findall(f"*/{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
