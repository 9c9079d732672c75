from playwright.sync_api import expect

from deck import post_as
from local_stack import call


def test_likes_gather_in_one_row_and_the_inbox_is_filtered_by_kind(server, visit):
    ada_id = server.sign_up("ada")
    hello = post_as(server, "ada", "hello")
    ada = visit(server, "ada")
    rows = ada.notifications.get_by_role("article")
    for fan, told in [
        ("ben", "ben liked"),
        ("cy", "cy and ben liked"),
        ("di", "di, cy and 1 other liked"),
        ("ed", "ed, di and 2 others liked"),
    ]:
        server.sign_up(fan)
        server.call_as(fan, "/2/users/me/likes", {"tweet_id": hello})
        expect(rows.locator(".news p")).to_have_text([told])
    rows.get_by_role("link", name="2 others").click()
    expect(ada.dialog.locator(".handle")).to_have_count(4)
    ada.close_dialog()

    post_as(server, "ben", "welcome", hello)
    server.settle()
    as_service = {"authorization": f"Bearer {server.service_token}"}
    for custom in ({"title": {"km": 5}}, {"title": "<b>Record</b>", "body": "5 km"}):
        call(f"{server.url}/2/users/{ada_id}/notifications", {"custom": custom}, as_service)
        server.settle()
    expect(rows).to_contain_text(["<b>Record</b>5 km", "From the app", "welcome", "liked"])
    expect(ada.page.locator(".badge")).to_have_text("7")

    for kind, count, first in [("App", 2, "Record"), ("Likes", 1, "liked"), ("Mentions", 1, "welcome")]:
        ada.notifications.get_by_label("Kind").select_option(label=kind)
        expect(rows).to_have_count(count)
        expect(rows.first).to_contain_text(first)
    ada.press("Mark all as read")
    expect(ada.page.locator(".badge")).to_be_hidden()
