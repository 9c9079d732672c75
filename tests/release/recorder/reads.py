"""Requests that change nothing: every lookup and list, of things shown, hidden and missing."""

from typing import Any
from urllib.parse import quote

from community import Community
from local_stack import CheckError
from session import Session

FRANCE = {"x-viewer-country": "fr"}
MISSING = "20"
SEARCHES = [
    *("telescope", "#skywatch", "$acme", "@ada", "東京", "🪐", '"first telescope"', "url:example.com/rings"),
    *("from:cy", "to:ada", "retweets_of:ben", "from:nobody", "from:half", "queued OR outbox", "eclipse"),
    *("from:ben is:reply", "from:ben is:retweet", "telescope is:quote", "telescope -#skywatch"),
    *("from:cy has:media", "saturn has:images has:links has:mentions has:hashtags has:cashtags"),
    *("from:dee lang:fr", "from:ben min_likes:2 min_replies:1 min_reposts:1", "(comets OR rings) -eve"),
]


def lists(c: Community) -> list[str]:
    """Each ends so that a parameter can be added, and has a second page for Ada."""
    own = ["tweets", "mentions", "liked_tweets", "followers", "following", "muting", "blocking"]
    own += ["notifications", "discover", "suggestions", "timelines/reverse_chronological"]
    about_a_tweet = ["liking_users", "retweeted_by", "retweets", "quote_tweets"]
    return [
        *(c.path("ada", f"/{name}?") for name in own),
        *(f"/2/tweets/{c.tweets['rich']}/{name}?" for name in about_a_tweet),
        *(
            f"/2/tweets/search/{span}?query=telescope&sort_order={order}&"
            for span in ["recent", "all"]
            for order in ["recency", "relevancy"]
        ),
    ]


def page_tokens(c: Community) -> dict[str, str]:
    return {path: c.do("ada", f"GET {path}max_results=1")["meta"]["next_token"] for path in lists(c)}


def choices(openapi: Any) -> dict[str, list[str]]:
    shared = openapi["components"]["parameters"]
    declared = openapi["paths"]["/2/tweets/{id}"]["get"]["parameters"]
    parameters = [shared[it["$ref"].split("/")[-1]] if "$ref" in it else it for it in declared]
    return {it["name"]: it["schema"]["items"]["enum"] for it in parameters if it["in"] == "query"}


def everything(openapi: Any) -> str:
    """Every field and expansion."""
    return "&".join(f"{name}={','.join(values)}" for name, values in choices(openapi).items())


def survey(s: Session, c: Community, tokens: dict[str, str]) -> None:
    overview(s, c)
    for part in _users, _tweets, _shapes, _hidden_lists, _bounds, _searches, _explanations, _polls:
        part(s, c)
    _pages(s, c, tokens)


def overview(s: Session, c: Community) -> None:
    """Enough to show what a change did to any account, tweet, counter or timeline."""
    full = everything(s.openapi)
    s.get("ada", f"/2/users?ids={','.join(c.users.values())},{MISSING}&{full}")
    s.get("ada", f"/2/tweets?ids={','.join(c.tweets.values())},{MISSING}&{full}")
    for name in "ada", "ben", "dee", "idle":
        _to_the_end(s, name, f"{c.home(name)}?", 100)
    for name in "cy", "dee", "eve", "fay", "vega":
        s.get(name, c.path(name, "/notifications?max_results=100"))
    s.get("ada", c.path("ada", "/notifications/settings"))
    s.get("ben", c.path("ben", "/notifications/settings"))
    s.get("ada", "/2/tweets/search/all?query=telescope&max_results=500")


def _pages(s: Session, c: Community, tokens: dict[str, str]) -> None:
    for path in lists(c):
        s.get("ada", path.rstrip("?&"))
        s.get("ada", f"{path}max_results=40&{everything(s.openapi)}")
        s.get("ada", f"{path}max_results=40", FRANCE)
        _to_the_end(s, "ada", path, 30 if "chronological" in path else 3)
        s.get("ada", f"{path}max_results=2&pagination_token={tokens[path]}")
        s.get("ada", f"{path}max_results=100&next_token={tokens[path]}")
    _to_the_end(s, "ada", c.path("ben", "/tweets?"), 30)
    for name in "mod", "dee":
        s.get(name, c.path(name, "/discover"))
        s.get(name, c.path(name, "/suggestions"))


def _to_the_end(s: Session, name: str, path: str, size: int) -> None:
    page = s.get(name, f"{path}max_results={size}")
    while token := page["meta"].get("next_token"):
        page = s.get(name, f"{path}max_results={size}&pagination_token={token}")


def _polls(s: Session, c: Community) -> None:
    for name, token in c.sync_tokens:
        # Which tweets fill a page depends on the order of delivery, so each poll has room for the late ones.
        answer = s.get(name, f"{c.home(name)}?sync_token={token}")
        while answer["meta"].get("more"):
            answer = s.get(name, f"{c.home(name)}?sync_token={answer['meta']['sync_token']}")
        if "data" in s.get(name, f"{c.home(name)}?sync_token={answer['meta']['sync_token']}"):
            raise CheckError("a poll that had caught up found more")
    _, token = c.sync_tokens[3]
    s.get("ada", f"{c.home('ada')}?sync_token={token}&exclude=replies,retweets&{everything(s.openapi)}")


def _users(s: Session, c: Community) -> None:
    full = everything(s.openapi)
    s.get("ada", "/2/users/me")
    s.get("ada", f"/2/users/me?{full}")
    s.get("wit", "/2/users/me?user.fields=withheld", FRANCE)
    s.get("backend", "/2/users/me", {"x-act-as": "ben"})
    for name in "ben", "star", "mo", "rex", "zed", "sus", "wit", "gone", "half":
        s.get("ada", f"{c.path(name)}?{full}", FRANCE)
        s.get("ada", f"/2/users/by/username/{name.upper()}", FRANCE)
        s.get("backend", f"/2/users/by/subject/{name}?user.fields=created_at")
    s.get("ada", f"/2/users/{MISSING}")
    s.get("ada", f"/2/users?ids={MISSING},{MISSING}")
    s.get("ada", f"/2/users/by?usernames={','.join(c.users)},nobody,%20Ben&{full}", FRANCE)
    s.get("newcomer", f"{c.path('ada')}?{full}")


def _tweets(s: Session, c: Community) -> None:
    full, ids = everything(s.openapi), ",".join(c.tweets.values())
    for tweet in [*c.tweets.values(), MISSING]:
        s.get("ada", f"/2/tweets/{tweet}", FRANCE)
    for name in "ada", "rex", "dee", "newcomer":
        s.get(name, f"/2/tweets?ids={ids}&{full}", FRANCE)
    s.get("ada", f"/2/tweets/{c.tweets['rich']}?{full}")
    s.get("ada", c.path("ben", f"/tweets/by/external_id/post%2F1?{full}"))
    for name, key in ("ben", "none"), ("cy", "deleted"), ("rex", "by-rex"), ("half", "by-half"):
        s.get("ada", c.path(name, f"/tweets/by/external_id/{key}"))


def _shapes(s: Session, c: Community) -> None:
    """Each field and expansion by itself."""
    ids = ",".join(c.tweets[it] for it in ["rich", "reply", "dee quotes", "cy retweets rich", "withheld"])
    paths = {
        "tweet.fields": f"/2/tweets?ids={ids}&",
        "expansions": f"/2/tweets?ids={ids}&",
        "user.fields": "/2/users/by?usernames=ada,ben,wit&",
        "media.fields": f"/2/tweets/{c.tweets['rich']}?expansions=attachments.media_keys&",
    }
    for name, path in paths.items():
        for value in choices(s.openapi)[name]:
            s.get("ada", f"{path}{name}={value}")
    s.get("ada", f"/2/tweets?ids={ids}&post.fields=lang,%20referenced_posts,&user.fields=")


def _hidden_lists(s: Session, c: Community) -> None:
    for user in [*(c.users[it] for it in ["mo", "rex", "zed", "sus", "wit", "half", "fay"]), MISSING]:
        for name in "tweets", "mentions", "liked_tweets", "followers", "following":
            s.get("ada", f"/2/users/{user}/{name}", FRANCE)
    for tweet in [
        *(c.tweets[it] for it in ["deleted", "withheld", "rex", "mo", "cy retweets rich"]),
        MISSING,
    ]:
        for name in "liking_users", "retweeted_by", "retweets", "quote_tweets":
            s.get("ada", f"/2/tweets/{tweet}/{name}", FRANCE)
    s.get("ada", c.path("star", "/followers"))
    s.get("newcomer", c.path("ada", "/mentions"))


def _bounds(s: Session, c: Community) -> None:
    early, late = c.tweets["own"], c.tweets["eve"]
    moment = c.notes["time of rich"]
    bounds = [f"since_id={late}", f"until_id={early}", f"since_id={early}&until_id={late}"]
    bounds += [f"start_time={moment}", f"end_time={moment}", f"since_id={late}&start_time={moment}"]
    bounds += [f"since_id={late}&until_id={early}"]
    timelines = [f"{c.home('ada')}?", c.path("ben", "/tweets?")]
    searches = [f"/2/tweets/search/{span}?query=telescope&" for span in ["recent", "all"]]
    for path in [*timelines, c.path("ada", "/mentions?"), *searches, f"{searches[1]}sort_order=relevancy&"]:
        for bound in bounds:
            s.get("ada", f"{path}{bound}&max_results=8")
    for path in [*timelines, f"/2/tweets/{c.tweets['rich']}/quote_tweets?"]:
        for kinds in "replies", "retweets", "retweets,replies":
            s.get("ada", f"{path}exclude={kinds}&max_results=40")


def _searches(s: Session, c: Community) -> None:
    operators = "conversation_id", "retweets_of_tweet_id", "quotes_of_tweet_id"
    for query in [*SEARCHES, *(f"{it}:{c.tweets['rich']}" for it in operators), f"from:{c.users['eve']}"]:
        s.get("ada", f"/2/tweets/search/recent?query={quote(query)}&max_results=100")
    s.get("newcomer", "/2/tweets/search/all?query=%23skywatch&max_results=100")


def _explanations(s: Session, c: Community) -> None:
    for tweet in [*c.tweets.values(), MISSING]:
        s.get("ada", c.path("ada", f"/timelines/explain?tweet_id={tweet}"), FRANCE)
