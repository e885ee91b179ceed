"""The marking page and the report, in Chromium."""

import pytest
from playwright.sync_api import expect

from handins import FULL, zipped
from marking_page import Tab, graded_class, hand_in, marking, name_of, scores, table
from site_support import npm_package
from support import FIRST, main

pytestmark = pytest.mark.xdist_group("marking")


def violations(page):
    page.evaluate((npm_package("axe-core") / "axe.min.js").read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [(each["id"], each["nodes"][0]["html"][:120]) for each in found]


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_a_class_is_marked_by_keyboard_alone(browser, out):
    with marking(out, "--name", "Dana") as server:
        tab = Tab(browser, server.address)
        assert "Student" not in tab.page.inner_text("body")
        tab.press("n")
        wanted = {}
        turns = [(["f"], 3), (["0"], 0), (["2", "Enter"], 1), (["-", "3"], 2)] * 5
        for keys, points in turns:
            wanted[tab.writer()] = points
            tab.press(*keys)
        tab.shows("#left", "All marked")
        tab.press("u", "u")
        tab.shows("#left", "2 left")
        second_last, last = list(wanted)[-2:]
        assert tab.writer() == second_last
        tab.press("3", "c")
        tab.page.keyboard.type("Name a limit. 1 f")
        tab.press("Shift+Enter", "x", "Enter", "Enter")
        assert tab.writer() == last
        tab.press("q", "p")
        tab.page.keyboard.type("1")
        tab.press("Enter", "p")
        tab.page.keyboard.type("2,5")
        tab.press("Enter", "i", "Tab", "Tab", "Tab")
        tab.page.keyboard.type("0.5")
        tab.press("Enter")
        tab.shows("#items", "+0.5")
        tab.wait_for_tables()
        rescored = {name: {3: 2.5, 0: 0, 1: 0.5, 2: 1.5}[points] for name, points in wanted.items()}
        rescored |= {second_last: 1, last: 2.5}
        assert scores(out, "advice") == {name: f"{points:g}" for name, points in rescored.items()}
        pages = [path.read_text("utf-8") for path in (out / "feedback" / FIRST).iterdir()]
        assert sum("Name a limit. 1 f\nx" in page for page in pages) == 2
        assert not tab.errors


def test_coded_answers_are_overruled_by_group_with_a_mouse(browser, out):
    with marking(out) as server:
        tab = Tab(browser, server.address)
        page = tab.page
        page.get_by_role("button", name="Write the score").click()
        tab.shows("#place", "Group 1 of 4: RMSE (4 students)")
        tab.shows("#answer", "one step too many")
        page.get_by_role("button", name="Half marks").click()
        page.get_by_role("button", name="One by one").click()
        tab.shows("#place", "of 20: RMSE")
        page.wait_for_selector("#answer:not([aria-busy])")
        page.get_by_role("button", name="Full marks").click()
        page.get_by_role("button", name="One by one").click()
        tab.shows("#score", "Mixed")
        page.get_by_role("button", name="Next answer").click()
        tab.shows("#place", "argument not used (2 students)")
        tab.press("Enter", "Enter", "Enter")
        tab.shows("#place", "Group 3 of 4")
        page.get_by_role("button", name="Advise the manager").click()
        tab.shows("#title", "Advise the manager")
        page.get_by_role("button", name="Drop this question").click()
        tab.shows("#drop", "Dropped")
        page.goto("about:blank")
        server.stop()
    assert sorted(scores(out, "mse")[name_of(n)] for n in range(6)) == ["0", "0", *["0.5"] * 3, "1"]
    (row,) = table(out, "grades.csv", name=name_of(12))
    assert (row["status"], row["score"], row["max_score"]) == ("graded", f"{FULL}", f"{FULL}")
    page.goto((out / "report.html").as_uri())
    worst = page.locator(".rates tbody tr").first
    expect(worst).to_contain_text("65%")  # The one with full marks has passed.
    assert sum(map(int, worst.locator(".cause b").all_inner_texts()[:3])) == 7
    worst.get_by_text("name not defined").click()
    worst.get_by_role("link", name=name_of(4)).click()
    expect(page.locator("#mse")).to_contain_text("Finish the function")
    page.go_back()
    page.locator(".everyone").get_by_role("button", name="Score").click()
    listed = page.locator(".everyone tbody td.number").all_inner_texts()
    assert listed == sorted(listed, key=float) and listed[0] != listed[-1]


def test_answers_are_rendered_and_harmless_and_every_view_is_accessible(browser, out):
    with marking(out) as server:
        tab = Tab(browser, server.address)
        page, seen = tab.page, set()
        for _ in range(20):
            page.wait_for_selector("#answer:not([aria-busy])")
            seen |= set(page.eval_on_selector_all("#answer *", "all => all.map(e => e.localName)"))
            assert page.locator("#answer :is([id], [style], [data-key], [href^=java])").count() == 0
            tab.press("ArrowRight")
        assert {"mfrac", "table", "img"} <= seen and not {"script", "button"} & seen
        assert page.evaluate("window.hacked") is None
        assert all(url.startswith((server.address, "data:")) for url in tab.requests)
        for key, ready in (("1", "#score"), ("i", "#rows"), ("Escape", "#score"), ("v", ".matter")):
            tab.press(key)
            page.wait_for_selector(ready)
            for scheme in ("light", "dark"):
                page.emulate_media(color_scheme=scheme)
                assert violations(page) == [], (key, scheme)
        page.set_viewport_size({"width": 360, "height": 740})
        assert not is_too_wide(page)
    for path in (out / "report.html", out / "feedback" / FIRST / "Student_Aaaa_100.html"):
        page.goto(path.as_uri())
        assert not is_too_wide(page) and violations(page) == []


def test_marks_outlive_a_cut_connection_and_a_killed_server(browser, out):
    with marking(out) as server:
        tab = Tab(browser, server.address)
        tab.page.context.set_offline(True)
        tab.press("1")
        tab.shows("#trouble", "1 not saved yet")
        tab.page.context.set_offline(False)
        tab.wait_for_tables()
        server.process.kill()
        server.process.wait()
        tab.press("2")
        tab.shows("#trouble", "1 not saved yet")
        tab.page.on("dialog", lambda dialog: dialog.accept())
    with marking(out, "--port", server.port) as server:
        tab.open(server.address)
        tab.shows("#left", "19 left")
    assert list(filter(None, scores(out, "advice").values())) == ["2"]


def test_the_queue_settles_scores_files_and_lateness(browser, out, tmp_path):
    emailed = {f"{name_of(10)}.ipynb": hand_in(2), "whose.ipynb": hand_in(15)}
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        'Identifier,"Full name",Status,Grade,"Maximum grade","Grade can be changed",'
        '"Last modified (submission)","Last modified (grade)"\n'
        + "".join(
            f"Participant {100 + n},{name_of(n)},x,,20,Yes,"
            f'"Monday, {5 + (n in (11, 12))} October 2026, 9:00 AM",-\n'
            for n in range(21)
        )
    )
    deadline = ("--due", "2026-10-05 12:00 UTC", "--late-penalty", "10")
    main(["grade", "--out", out, "--roster", sheet, *deadline])
    main(["grade", zipped(tmp_path / "email.zip", emailed), "--out", out])
    with marking(out) as server:
        tab = Tab(browser, server.address)
        page = tab.page
        tab.press("v")
        tab.shows("#card", "below its check")
        assert name_of(8) not in page.inner_text("#review")
        tab.press("2")
        tab.shows("#card h1", name_of(10))
        tab.shows("#card", "np.sqrt")
        page.locator(".matter", has_text=f"{name_of(10)}.ipynb").get_by_text(
            "Count this one"
        ).click()
        page.get_by_role("button", name="whose").click()
        tab.shows("#card h1", "whose")
        page.get_by_label("It belongs to").fill("Nobody")
        page.keyboard.press("Enter")
        tab.shows("#trouble", "Nobody is called 'Nobody'")
        page.get_by_role("button", name="Dismiss").click()
        page.wait_for_selector("#card:not([aria-busy])")
        page.get_by_label("It belongs to").fill(name_of(20))
        page.keyboard.press("Enter")
        page.get_by_role("button", name=name_of(11)).click()
        tab.shows("#card", "before the penalty of 10%")
        page.get_by_label("Extend until").fill("2026-10-06 09:00")
        page.get_by_role("button", name="Extend").click()
        tab.press("/")
        page.keyboard.type(name_of(13))
        tab.shows("#card h1", name_of(13))
        for _ in range(2):
            page.get_by_role("button", name="Remove this hand-in").click()
            tab.shows("#card", "not handed in")
            tab.press("u")
            tab.shows("#card", "awaiting marks")
        tab.wait_for_tables()
        assert not tab.errors
    got = {row["name"]: row["score"] for row in table(out, "grades.csv")}
    wanted = {8: FULL, 10: FULL - 1, 11: FULL, 12: FULL - 2, 13: FULL, 20: FULL}
    assert {n: float(got[name_of(n)]) for n in wanted} == wanted


def test_a_large_class_in_two_tabs_and_over_a_reload(browser, out):
    """Large enough to pass the 200 students that Review lists at once."""
    graded_class(out.parent, 220)
    with marking(out) as server:
        tab, second = Tab(browser, server.address), Tab(browser, server.address)
        tab.press("1")
        second.shows("#score", "1 / 3")
        second.page.close()
        tab.page.wait_for_url(lambda url: "#" in url)
        tab.page.reload()
        tab.shows("#score", "1 / 3")
        tab.press(*"f0" * 5)
        tab.shows("#left", "210 left")
        tab.page.get_by_role("button", name="Write the score").click()
        tab.shows("#place", "RMSE (44 students)")
        tab.press("2", "v", "/")
        tab.page.keyboard.insert_text("Student")
        expect(tab.page.locator("#entries button")).to_have_count(200)
    assert sorted(filter(None, scores(out, "advice").values())) == ["0"] * 5 + ["3"] * 5
    assert list(scores(out, "mse").values()).count("0.5") == 44
