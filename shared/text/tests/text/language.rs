use flockline_text::{canonical_language, language};

#[test]
fn the_script_decides_where_it_can() {
    let texts = ["בוקר טוב", "ซื้อ iPhone ใหม่", "我喜歡喝咖啡", "東京大学の研究", "서울에서 만나요"];
    assert_eq!(texts.map(language), ["iw", "th", "zh", "ja", "ko"]);
}

#[test]
fn spelling_decides_among_latin_languages() {
    let texts = ["the weather is lovely this morning ツ", "das Wetter ist heute wirklich schön"];
    assert_eq!(texts.map(language), ["en", "de"]);
}

#[test]
fn links_and_mentions_are_in_no_language() {
    assert_eq!(language("@somebody_with_a_name 好 https://example.com/the/weather"), "zh");
    assert_eq!(["", "123 😂", "@ada example.com"].map(language), ["und"; 3]);
}

#[test]
fn codes_are_spelled_as_x_spells_them() {
    for (given, canonical) in
        [("EN", "en"), ("he", "iw"), ("id", "in"), ("zh-tw", "zh-TW"), ("zh_hant", "zh-Hant")]
    {
        assert_eq!(canonical_language(given).as_deref(), Some(canonical));
    }
}

#[test]
fn what_is_not_shaped_like_a_tag_has_no_code() {
    for code in ["", "e", "english", "en-", "12", "en us", "中", "en-éé"] {
        assert_eq!(canonical_language(code), None, "{code}");
    }
}
