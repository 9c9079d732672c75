from playwright.sync_api import expect

from deck import follow, post_as, texts, tweet


def notes(server, count):
    """Ben follows Ada, who posts so many. Gives their ids by their texts."""
    follow(server, "ben", "ada")
    ids = {f"note {n}.": post_as(server, "ada", f"note {n}.", custom={"km": n}) for n in range(count)}
    server.settle()
    return ids


def seen_by(server, name):
    ranked = server.call_as(name, "/2/users/me/timelines/ranked?explain=true&max_results=100")["data"]
    return {it["text"] for it in ranked if it["ranking"]["signals"]["seen"]}


def test_the_best_comes_first_and_every_page_says_why(server, visit):
    liked = notes(server, 25)["note 3."]
    for fan in ("cy", "di"):
        server.sign_up(fan)
        server.call_as(fan, "/2/users/me/likes", {"tweet_id": liked})
    server.settle()
    ben = visit(server, "ben")
    expect(texts(ben.for_you).first).to_have_text("note 3.")
    best = tweet(ben.for_you, "note 3.")
    best.press("w")
    best.get_by_text("From your home.").click()
    expect(best.get_by_role("row", name="likes").get_by_role("cell")).to_have_text("2")
    expect(best.locator(".why b")).to_have_text("Score 2.1.")
    expect(ben.page.locator("dialog")).to_have_count(0)

    texts(ben.for_you).last.scroll_into_view_if_needed()
    expect(ben.for_you.locator(".why")).to_have_count(25)
    with ben.page.expect_request("**/clicks") as click:
        texts(best).click()
    assert click.value.post_data_json == {"tweet_id": liked}


def test_only_tweets_that_were_on_the_screen_count_as_seen_and_sink(server, visit):
    notes(server, 15)
    ben = visit(server, "ben", viewport={"width": 360, "height": 640})
    expect(texts(ben.for_you)).to_have_count(15)
    order = texts(ben.for_you).all_inner_texts()

    def look_and_rank_again():
        ben.page.wait_for_timeout(3000)
        with ben.page.expect_response("**/timelines/ranked?*"):
            ben.page.get_by_title("Rank again").dispatch_event("click")
        return seen_by(server, "ben")

    assert look_and_rank_again() == set(), "the column is off the screen"
    ben.press("Bookmarks")
    ben.page.locator(".column").nth(1).evaluate("it => it.scrollIntoView()")
    assert look_and_rank_again() == set(), "a dialog covers it"
    ben.close_dialog()
    ben.press("Go to For you")
    seen = look_and_rank_again()
    assert 3 <= len(seen) <= 6 and seen == set(order[: len(seen)])
    expect(texts(ben.for_you).first).to_have_text(order[len(seen)])
    expect(ben.for_you.locator(".why").last).to_contain_text("You have seen it")


def test_a_formula_is_tried_and_a_fault_in_it_is_pointed_at(server, visit):
    notes(server, 3)
    # On a phone the column starts off the screen, so nothing sinks for having been seen.
    ben = visit(server, "ben", viewport={"width": 360, "height": 640})
    ben.press("Try a formula")
    formula = ben.for_you.get_by_label("Formula", exact=True)
    expect(formula).to_be_focused()
    assert "affinity" in formula.input_value()
    formula.fill("custom.𝒳 + lieks * 2")
    ben.press("Try")
    expect(ben.for_you.get_by_role("alert")).to_contain_text("at character 12, `lieks` is unknown")
    assert formula.evaluate("it => it.value.slice(it.selectionStart, it.selectionEnd)") == "lieks"

    for score, order in [("0 - custom.km", "012"), ("0 - (custom.km - 1.1) ^ 2", "120")]:
        formula.fill(score)
        formula.press("Control+Enter")
        expect(texts(ben.for_you)).to_have_text([f"note {n}." for n in order])
        expect(ben.page.locator("form[aria-busy]")).to_have_count(0)
    expect(ben.for_you.locator(".why").first).to_contain_text("custom.km1")
    with ben.page.expect_request(lambda it: it.method == "DELETE"):
        ben.press("Try a formula")
    expect(texts(ben.for_you)).to_have_text(["note 2.", "note 1.", "note 0."])


def test_a_deployed_stack_has_no_box_for_a_formula(server, visit):
    notes(server, 1)
    ben = visit(server).connect(server, server.token("ben"))
    expect(ben.for_you.locator(".why")).to_have_count(1)
    expect(ben.page.get_by_title("Try a formula")).to_have_count(0)
