from playwright.sync_api import expect

from deck import follow, post_as, texts, tweet

MARKUP = "<img src=x><b>Chess"


def found(server, admin, **settings):
    """Gives the community's id."""
    server.sign_up(admin)
    return server.call_as(admin, "/2/communities", {"name": "Chess", **settings})["data"]["id"]


def test_a_community_is_made_found_joined_posted_to_and_left(server, visit):
    ada, ben = visit(server, "ada"), visit(server, "ben")
    server.sign_up("fan")
    follow(server, "fan", "ada")
    ada.press("Communities")
    ada.press("New community")
    ada.dialog.get_by_label("Name").fill(MARKUP)
    ada.press("Save")
    ada.press("Add column")
    server.settle()

    ben.press("Communities")
    ben.dialog.get_by_label("Find a community").fill("chess")
    ben.dialog.get_by_role("link", name=MARKUP).click()
    ben.press("Join")
    expect(ben.dialog).to_contain_text("You are a member")
    ben.press("Add column")
    ben.wait_until_live(3)

    column = ada.column(MARKUP)
    ada.post("inside", column)
    column.get_by_label("Share with followers").check()
    ada.post("shared", column)
    for shown in (ben.column(MARKUP), ben.home):
        expect(texts(shown)).to_have_text(["shared", "inside"])
    expect(ben.page.locator("main img, main b")).to_have_count(0)
    server.settle()
    home = server.call_as("fan", "/2/users/me/timelines/reverse_chronological")
    assert [it["text"] for it in home["data"]] == ["shared"]

    tweet(ben.home, "inside").get_by_role("link", name=MARKUP).click()
    ben.press("Leave")
    ben.press("Leave", ben.dialog)
    expect(texts(ben.home)).to_have_count(0)
    expect(ben.column(MARKUP)).to_contain_text("Join to post here")


def test_a_members_only_community_opens_on_approval_and_shuts_on_a_ban(server, visit):
    club = found(server, "ada", access="members", join_policy="approval")
    secret = post_as(server, "ada", "secret", community_id=club)
    ada, ben = visit(server, "ada"), visit(server, "ben")
    ben.open(f"tweet/{secret}")
    expect(ben.dialog).to_contain_text("only the members of its community see it")
    ben.open(f"community/{club}")
    expect(ben.dialog).to_contain_text("This community is for its members")
    ben.press("Ask to join")
    expect(ben.dialog).to_contain_text("You have asked to join")
    ben.press("Add column")

    ada.open(f"community/{club}")
    ada.press("Waiting")
    ada.press("Approve @ben")
    expect(ada.dialog).to_contain_text("No one is waiting")
    ben.page.reload()
    card = tweet(ben.column("Chess"), "secret")
    expect(card).to_contain_text("Chess · members only")
    expect(card.get_by_role("button", name="Retweet")).to_be_disabled()
    ben.press("Quote", card)
    ben.post("so true", ben.dialog, "Quote")
    expect(texts(ben.column("Chess"))).to_have_text(["so true", "secret"])

    ada.press("Members")
    ada.press("Ban @ben")
    ada.press("Ban")
    ada.press("Banned")
    expect(ada.dialog.get_by_role("button", name="Unban @ben")).to_be_visible()
    ben.page.reload()
    expect(ben.column("Chess")).to_contain_text("This community is for its members")
    expect(texts(ben.page)).to_have_count(0)


def test_its_staff_deal_with_its_posts_and_are_offered_none_of_the_sites_sanctions(server, visit):
    club = found(server, "ada")
    for name in ("troll", "victim"):
        server.sign_up(name)
        server.call_as(name, f"/2/communities/{club}/members", {})
    rude, _ = (post_as(server, "troll", text, community_id=club) for text in ("rude", "noise"))
    server.call_as("victim", "/2/reports", {"tweet_id": rude, "category": "spam"})
    server.settle()

    ada = visit(server)
    ada.connect(server, server.token("ada"))
    expect(ada.column("Reports")).to_have_count(0)
    ada.choose("Remove from the community", tweet(ada.home, "noise"))
    ada.press("Remove")
    expect(texts(ada.home)).to_have_text(["rude"])

    ada.open(f"community/{club}")
    ada.press("Members")
    ada.press("Remove @victim")
    ada.press("Remove")
    ada.press("Reports")
    ada.press("Sanction")
    choices = ["Choose one", "Delete the tweet, for good", "Ban the author from the community"]
    expect(ada.dialog.get_by_role("option")).to_have_text(choices)
    ada.dialog.get_by_label("What to do").select_option(choices[-1])
    ada.press("Apply")
    ada.dialog.get_by_label("Show").select_option("Log")
    deeds = ["@ada banned @troll from a community", "@ada removed @victim", "@ada deleted a tweet by @troll"]
    expect(ada.dialog.get_by_role("article")).to_contain_text(deeds)
