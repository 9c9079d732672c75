from playwright.sync_api import expect

from deck import texts

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"


def test_tweets_names_and_queries_stay_text(server, visit):
    ada = visit(server, MARKUP)
    search = ada.search(f'"{MARKUP}"')
    text = f"😀 {MARKUP} #tag javascript:alert(1) example.com/\"onclick='x'"
    ada.post(text)
    for column in (ada.home, search):
        expect(texts(column)).to_have_text([text])
        expect(column.locator(".name")).to_have_text(MARKUP)
        expect(texts(column).locator("a")).to_have_text(["#tag", "example.com/"])
    expect(ada.page.locator("main img, main b")).to_have_count(0)


def test_a_long_name_gives_way_to_the_handle(server, visit):
    ada = visit(server, "Augusta Ada King, the Countess of Lovelace")
    ada.post("hello")
    handle = ada.home.locator(".handle")
    expect(handle).to_have_text("@augusta_ada_kin")
    assert handle.evaluate("it => it.scrollWidth <= it.clientWidth")


def test_right_to_left_text_runs_from_the_right_even_after_a_mention(server, visit):
    ada = visit(server, "ada")
    for text, direction in [("@ada مرحبا بك", "rtl"), ("שלום", "rtl"), ("@ada hello", "ltr")]:
        ada.post(text)
        expect(texts(ada.home).filter(has_text=text)).to_have_css("direction", direction)


def test_a_phone_shows_one_column_at_a_time_in_the_systems_theme(server, visit):
    ada = visit(server, "ada", viewport={"width": 360, "height": 640}, color_scheme="dark")
    ada.post("w" * 280)
    expect(texts(ada.home)).to_have_count(1)
    assert ada.page.evaluate("document.documentElement.scrollWidth") == 360
    ada.press("Go to Discover")
    expect(ada.discover).to_be_in_viewport(ratio=0.99)

    expect(ada.discover).to_have_css("background-color", "rgb(22, 30, 37)")
    ada.press("Light or dark")
    ada.page.reload()
    expect(ada.discover).to_have_css("background-color", "rgb(255, 255, 255)")
