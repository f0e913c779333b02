import re

from playwright.sync_api import expect

from cloudscan_web import first_run
from tests.support.browser import assert_accessible
from tests.support.users import PASSWORD


def test_the_first_admin_adds_a_clerk_who_signs_in(open_page):
    page = open_page()
    page.goto(first_run.link_path())
    assert_accessible(page)
    page.get_by_label("Username").fill("owner")
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Create admin").click()

    page.get_by_role("link", name="Admin", exact=True).click()
    page.locator(".model-user").get_by_role("link", name="Add").click()
    page.get_by_label("Username").fill("newcomer")
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was added successfully")).to_be_visible()
    page.get_by_role("button", name="Log out").click()

    expect(page).to_have_url(re.compile("/sign-in/"))
    assert_accessible(page)
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    expect(page.get_by_role("link", name="Admin", exact=True)).to_have_count(0)


def test_the_policy_blocks_inline_script(page, console):
    page.goto("/password/")
    assert_accessible(page)

    with page.expect_console_message(lambda message: "CSP violation" in message.text):
        page.evaluate("""() => {
            const script = document.createElement("script");
            script.textContent = "window.ran = true";
            document.body.append(script);
        }""")

    assert page.evaluate("window.ran") is None
    assert console.unexpected_errors()
    console.expect("script-src")
