"""The report in headless Chromium, and the plots as files."""

import contextlib
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright
from support import GENES, MEASURED, run, table


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )


@contextlib.contextmanager
def opened(browser, path):
    page, problems = browser.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
    page.goto(path.as_uri())
    yield page
    assert problems == []


def column(page, name):
    place = page.locator("#table th").all_inner_texts().index(name)
    return page.locator(f"#table tr.term td:nth-child({place + 1})").all_inner_texts()


def test_all_of_go_is_small_and_can_be_sorted_and_searched(browser, tmp_path):
    rows = table("enrich", "-g", GENES, "--report", path := tmp_path / "report.html")
    assert len(rows) > 22_000 and path.stat().st_size < 5_000_000
    with opened(browser, path) as page:
        assert column(page, "term") == [row["term"] for row in rows[:25]]
        page.get_by_role("button", name="term size").click()
        assert (
            list(map(int, column(page, "term size")))
            == sorted((int(row["term_size"]) for row in rows), reverse=True)[:25]
        )
        page.get_by_role("button", name="term size").click()
        assert set(column(page, "term size")) == {"1"}

        for query, matches in (
            ("Spindle", lambda row: "spindle" in row["name"].lower()),
            ("ensg00000170312", lambda row: "ENSG00000170312" in row["genes"]),
        ):
            page.fill("#search", query)
            assert page.inner_text("#shown").endswith(f" of {sum(map(matches, rows))} rows")
        page.fill("#search", rows[0]["term"])
        page.click("#table tr.term")
        assert page.inner_text("#table tr.genes").strip().split(", ") == sorted(rows[0]["genes"].split("/"))
        assert "release 2022-07-01" in page.inner_text("#methods") and "not in the catalog" in page.inner_text(
            "#left-out"
        )


@pytest.mark.parametrize(
    ("method", "limit", "verdict"), [("b-value", 20_000, "Converged"), ("select", 20, "Not converged")]
)
def test_samplers_get_traces_intervals_and_a_verdict(browser, method, limit, verdict, tmp_path):
    length = ["--max-iterations" if verdict == "Converged" else "--iterations", limit]
    table(
        "enrich", "-g", GENES, "-u", MEASURED, "-n", "bp", "-m", method, *length, "--report", tmp_path / "report.html"
    )
    with opened(browser, tmp_path / "report.html") as page:
        assert verdict in page.inner_text(".verdict")
        assert page.locator("#traces svg, #intervals svg, #terms svg, #region-1 svg").count() == 4
        # No label may reach past the edge of its plot.
        outside = """svgs => svgs.flatMap(svg => [...svg.querySelectorAll("text")].filter(text => {
            const [outer, inner] = [svg, text].map(element => element.getBoundingClientRect());
            return inner.left < outer.left || inner.right > outer.right
                || inner.top < outer.top || inner.bottom > outer.bottom;
        }).map(text => text.textContent))"""
        assert page.eval_on_selector_all("svg", outside) == []


HOSTILE = '</script><img src=x onerror=alert(1)>"\\&amp;]]>\x07'


@pytest.mark.parametrize("lists", [1, 2])
def test_users_text_stays_text(browser, lists, tmp_path):
    genes = [f"<b>{number}" for number in range(60)]
    name = HOSTILE.replace("\\", "\\\\")
    (tmp_path / "go.obo").write_text(f"[Term]\nid: X:0\n[Term]\nid: X:1\nname: {name}\nis_a: X:0\n")
    (tmp_path / "sets.tsv").write_text("".join(f"{gene}\tX:{int(place < 10)}\n" for place, gene in enumerate(genes)))
    study = [*genes[:8], "<i>unknown"]
    (path := tmp_path / ("genes.txt" if lists == 1 else "lists.gmt")).write_text(
        "\n".join(study) if lists == 1 else "".join("\t".join([f"<u>{n}", "", *study]) + "\n" for n in range(2))
    )
    table(
        "enrich",
        "-g",
        path,
        "--ontology",
        tmp_path / "go.obo",
        "--annotations",
        tmp_path / "sets.tsv",
        "--report",
        tmp_path / "report.html",
        "--plots",
        tmp_path / "plots",
    )

    with opened(browser, tmp_path / "report.html") as page:
        page.click("#table tr.term")
        assert page.locator("img, b, i, u").count() == 0
        assert page.text_content("#table td.name") == HOSTILE and "<b>1" in page.inner_text("#table tr.genes")
    plots = sorted((tmp_path / "plots").iterdir())
    assert [plot.name for plot in plots] == (
        ["region-1.dot", "region-1.svg", "terms.svg"] if lists == 1 else ["comparison.svg"]
    )
    for plot in plots:
        svg = run("dot", "-Tsvg", plot) if plot.suffix == ".dot" else plot.read_text()
        assert "</script>" in "".join(ElementTree.fromstring(svg).itertext())
