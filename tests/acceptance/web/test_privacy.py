from playwright.sync_api import expect

from deck import follow, post_as, protect, texts, tweet


def test_a_follower_requests_is_approved_reads_and_reports_and_a_moderator_resolves(server, visit):
    ada, ben = visit(server, "ada"), visit(server, "ben")
    ada_id = server.sign_up("ada")
    ada.post("for friends")
    ada.open(f"#user/{ada_id}")
    ada.press("Edit profile")
    ada.dialog.get_by_label("Protect your tweets").check()
    ada.press("Save")
    expect(ada.page.locator(".profile").get_by_label("Protected account")).to_be_visible()
    ada.close_dialog()
    server.settle()

    ben.open(f"#user/{ada_id}")
    expect(ben.dialog).to_contain_text("This account is protected.")
    ben.press("Follow @ada", ben.dialog)
    expect(ben.dialog.get_by_role("button", name="Requested")).to_be_focused()

    expect(ada.notifications).to_contain_text("ben asked to follow you")
    ada.notifications.get_by_role("link", name="Review requests").click()
    ada.press("Approve @ben")
    expect(ada.dialog.get_by_text("Approved")).to_be_focused()

    expect(texts(ben.dialog)).to_have_text(["for friends"])
    ben.close_dialog()
    expect(ben.notifications).to_contain_text("ada approved your request to follow")
    card = tweet(ben.home, "for friends")
    expect(card.get_by_label("Protected account")).to_be_visible()
    for verb in ("Retweet", "Quote"):
        expect(card.get_by_role("button", name=verb)).to_be_disabled()
        expect(tweet(ada.home, "for friends").get_by_role("button", name=verb)).to_be_enabled()

    ben.choose("Report", card)
    ben.dialog.get_by_label("What is wrong?").select_option(label="Abuse")
    ben.dialog.get_by_label("Comment").fill("Not friendly")
    ben.press("Send report")
    expect(ben.page.get_by_text("The moderators have your report.")).to_be_visible()
    expect(ben.column("Reports")).to_have_count(0)

    mo = visit(server, "mo")
    reports = mo.become_moderator()
    for part in ("1 report of a tweet by @ada", "for friends", "Abuse, from @ben", "Not friendly"):
        expect(reports.get_by_role("article")).to_contain_text(part)
    mo.press("Resolve")
    mo.dialog.get_by_label("Note").fill("Had a word")
    mo.press("Resolve", mo.dialog)
    expect(reports.get_by_text("No open cases.")).to_be_visible()
    expect(reports).to_be_focused()
    for view, told in [("Resolved", "1 report of"), ("Log", "@mo resolved the reports of a tweet by @ada")]:
        reports.get_by_label("Show").select_option(label=view)
        expect(reports.get_by_role("article")).to_contain_text(told)
        expect(reports.get_by_role("article")).to_contain_text("Had a word")


def test_requests_gather_in_one_row_and_are_withdrawn_or_refused(server, visit):
    ada_id = protect(server, "ada")
    for name in ("ben", "cy", "di"):
        follow(server, name, "ada")
    ada, ben = visit(server, "ada"), visit(server, "ben")
    expect(ada.notifications.locator(".news p")).to_have_text(["di, cy and 1 other asked to follow you"])

    ben.open(f"#user/{ada_id}")
    ben.dialog.get_by_role("button", name="Requested").click()
    expect(ben.dialog.get_by_role("button", name="Follow @ada", exact=True)).to_be_focused()

    ada.press("Account")
    ada.dialog.get_by_role("link", name="Follow requests").click()
    expect(ada.dialog.locator(".handle")).to_have_text(["@di", "@cy"])
    ada.press("Refuse @di")
    expect(ada.dialog).to_contain_text("Refused")
    ada.dialog.get_by_role("link", name="cy").click()
    ada.press("Approve @cy", ada.page.locator(".profile"))
    expect(ada.dialog).to_contain_text("follows you")
    ada.press("Back")
    expect(ada.dialog).to_contain_text("No one is waiting.")
    followers = server.call_as("ada", "/2/users/me/followers")["data"]
    assert [it["username"] for it in followers] == ["cy"]


def test_a_removed_follower_is_told_why_a_tweet_no_longer_shows(server, visit):
    follow(server, "ben", "ada")
    protect(server, "ada")
    secret = post_as(server, "ada", "secret")
    ada = visit(server, "ada")
    ada.open(f"#user/{server.sign_up('ben')}")
    ada.press("Remove follower")
    ada.press("Remove", ada.dialog)
    expect(ada.page.locator(".profile")).not_to_contain_text("follows you")
    server.settle()

    ben = visit(server, "ben")
    ben.open(f"#tweet/{secret}")
    expect(ben.dialog).to_contain_text("only its author's approved followers see it")
