//! Words too common to be a topic. One list serves every language, since a short tweet's is only a guess.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::fold::fold;

const BY_LANGUAGE: [&str; 16] = [
    "about after again all also always and any are back because been before being but can can't could did \
     didn't does doesn't don't even ever every for from get going good got had has have her here him his how \
     i'll i'm i've into it's its just know like lol make many more most much need never new not now off one \
     only other our out over people really said see she should some something still than that that's the \
     their them then there these they thing think this those time today too very want was way well were what \
     when where which while who why will with would you you're your",
    "ahora algo aquí bien como con cuando del desde donde ella entre esta estar este esto estoy hace hasta \
     hay hoy las los más mucho muy nada nos para pero por porque que ser siempre sin sobre solo son también \
     tengo tiene todo todos una uno",
    "agora ainda com das depois dos ela ele essa esse estou foi hoje isso mais meu minha muito não pela pelo \
     pra quando quem sem seu sua também tem tudo uma vai você",
    "alors aussi aux avec c'est cette comme dans des elle est être fait ils j'ai les mais même moi mon nous \
     pas plus pour quand qui sont suis sur tous tout très une vous",
    "aber alle als auch auf aus bei bin das dass dem den der die doch ein eine einen für habe hat heute ich \
     immer ist jetzt kann mal mich mir mit nach nicht noch nur oder schon sich sie sind und von wenn wie wir",
    "alla anche che chi come cosa della gli mio molto nel non oggi per perché più questa questo sono tutti",
    "aan als dat deze dit een heb het maar met naar niet nog ook van voor wat wel zijn",
    "ama bana ben bir bile bunu çok daha değil diye gibi için ile kadar olan sen sonra var yok",
    "ada aja akan aku atau bisa dan dari dengan ini itu juga kalau kamu lagi saya sudah tapi tidak untuk yang",
    "các cho của được không một này người những tôi trong với",
    "был было вот все всё для его если есть еще ещё как когда меня мне может нет они очень при просто так \
     там тебя только уже чем что чтобы это",
    "إلى الذي التي اللي أنا بعد على كان لكن هذا هذه ولا",
    "अपने इसके उनके करने किया कुछ कोई गया नहीं बहुत रहा रहे लिए लेकिन हैं",
    "一个 一個 今天 什么 什麼 可以 因为 因為 所以 时候 時候 没有 沒有 现在 現在 知道 自己 觉得 覺得",
    "今日 明日 昨日 本当 自分",
    "그냥 그래 그리 나는 내가 너무 오늘 우리 이거 있는 있어 정말 지금 진짜 하는 합니",
];

/// Chinese particles and pronouns, and Korean laughter and tears: a pair with one of them is seldom a word.
const CHARACTERS: &str = "的了是我你他她們们這这那很也在嗎吗呢吧啊ㅋㅎㅠㅜ";

/// Thai has no spaces, so these are sought inside a piece.
const THAI: [&str; 8] = ["ไม่", "ได้", "ครับ", "ค่ะ", "แล้ว", "เลย", "เป็น", "มาก"];

static WORDS: LazyLock<HashSet<String>> =
    LazyLock::new(|| BY_LANGUAGE.iter().flat_map(|words| words.split_whitespace()).map(fold).collect());

pub fn is_word(folded: &str) -> bool {
    WORDS.contains(folded)
}

pub fn is_character(c: char) -> bool {
    CHARACTERS.contains(c)
}

pub fn has_thai_word(piece: &str) -> bool {
    THAI.iter().any(|word| piece.contains(word))
}

pub fn is_japanese_particle(c: char) -> bool {
    "はがをにでとものへ".contains(c)
}
