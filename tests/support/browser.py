"""What browser tests check on every page: a clean console, and accessibility."""

import re
from pathlib import Path

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

_REPORT_VIOLATIONS = """
document.addEventListener("securitypolicyviolation", (event) => {
  console.error(`CSP violation: ${event.violatedDirective} blocked ${event.blockedURI}`);
});
"""


class Console:
    """Collects console errors, uncaught exceptions and content security policy violations."""

    def __init__(self):
        self._errors = []
        self._expected = []

    def watch(self, context):
        context.add_init_script(_REPORT_VIOLATIONS)
        context.on("console", self._on_message)
        context.on("weberror", lambda event: self._errors.append(f"Uncaught {event.error}"))

    def expect(self, pattern):
        """Allow an error that the test provokes, such as the "status of 409" of a refusal."""
        self._expected.append(pattern)

    def unexpected_errors(self):
        return [
            error
            for error in self._errors
            if not any(re.search(pattern, error) for pattern in self._expected)
        ]

    def _on_message(self, message):
        if message.type == "error":
            self._errors.append(f"{message.text} ({message.location['url']})")


def assert_accessible(page):
    """Fail if axe-core finds anything serious or critical on the page as it stands."""
    page.evaluate(AXE.read_text())
    # Preloading puts imported style sheets inline, which the content security policy forbids.
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
    serious = [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in found["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not serious, "\n".join(serious)
