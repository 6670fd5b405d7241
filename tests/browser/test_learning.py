"""Training as a class watches it."""

from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser.tab import PHONE

NETWORK = "learning?v=2&view=network&corpus=cook&steps=300"


def step(tab):
    return int(tab.page.locator("input[data-setting=training_step]").input_value())


def points(tab):
    return sum(
        y is not None for each in tab.traces("losses") if each.get("name") == "<span>training</span>" for y in each["y"]
    )


def test_train_stop_reload_go_on_and_scrub(tab):
    tab.open(NETWORK)
    untrained = tab.cell("samples").inner_text()
    tab.button("Train").click()
    expect(tab.cell("status")).to_contain_text("nudged")
    tab.press("Stop")
    stopped, text = step(tab), tab.cell("samples").inner_text()
    assert 0 < stopped == int(tab.query["training_step"]) < 300
    tab.reload()
    assert step(tab) == stopped
    expect(tab.cell("samples")).to_have_text(text, use_inner_text=True)

    tab.button("Train").click()
    tab.page.wait_for_url("**training_step=300*")
    settle(tab.page)
    expect(tab.cell("losses")).to_contain_text("The mixture is")
    assert points(tab) == 48
    tab.slide("Training step", 0)
    expect(tab.cell("samples")).to_have_text(untrained, use_inner_text=True)
    tab.let_go()
    assert points(tab) == 1


def test_a_link_to_a_step_trains_up_to_it_and_a_token_can_be_tapped(new_tab):
    tab = new_tab(**PHONE)
    tab.open(f"{NETWORK}&training_seed=7&training_step=300")
    expect(tab.cell("status")).to_contain_text("nudged 300 times")
    tab.cell("map").scroll_into_view_if_needed()
    (trace,) = tab.traces("map")
    at = trace["hovertext"].index("<span>and</span>")
    tab.click_at("map", trace["x"][at], trace["y"][at])
    assert tab.query["token"] == "and"


def test_a_run_that_diverges_stops_the_film(tab):
    tab.open(f"{NETWORK}&learning_rate=100")
    tab.button("Train").click()
    expect(tab.cell("status")).to_contain_text("learning rate")
    expect(tab.button("Train")).to_be_visible()


def test_a_network_chosen_on_the_playground_is_trained_and_goes_along(tab):
    tab.open("?v=2&corpus=cook&training_seed=3&steps=1000")
    tab.page.locator(".st-key-set-method").get_by_role("combobox").click()
    tab.page.get_by_role("option", name="Neural network").click()
    expect(tab.page.get_by_role("progressbar")).to_be_visible()
    expect(tab.cell("loss")).to_contain_text("Network")
    tab.go_to("Counts", "Look inside")
    assert "Neural network" not in tab.options("method")
    tab.go_to("Evaluate", "Look inside")
    assert tab.rows("scores")[-1][0] == "Network (current)"
    tab.select("method", "Add-alpha")
    assert "family" not in tab.query
