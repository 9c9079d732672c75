# The demo's community. Every person, place of work and event in it is made up.

searches: ["#SkyWatch"]

members:
  - {username: wren, name: Wren Alder, description: "Made-up demo account. Writes Rust, keeps bees.",
     follows: [lumi, layla_h, haruto_k, tomas_v, ines_r, mei_lin, noam_b, otto_w, sanna_l], hashtags: [HarbourTour]}
  - {username: lumi, name: Lumi Starling ✨, description: "Made-up demo account: the celebrity. Sings in harbours.",
     celebrity: true, follows: [tomas_v, layla_h]}
  - {username: layla_h, name: ليلى حدّاد, description: "حساب تجريبي خيالي. خطّاطة تحب القهوة والنجوم.",
     follows: [lumi, wren, tomas_v, noam_b, amelie_d, priya_s]}
  - {username: haruto_k, name: 春斗, description: "架空のデモアカウントです。ローカル線とラーメン。",
     follows: [lumi, wren, mei_lin, jisoo_p, otto_w]}
  - {username: tomas_v, name: Tomás Vega, description: "Cuenta ficticia de demostración. Un telescopio en la azotea.",
     follows: [lumi, wren, layla_h, ines_r, priya_s, amelie_d]}
  - {username: ines_r, name: Inês Ribeiro, description: "Conta fictícia de demonstração. Padeira, acordada antes de ti.",
     follows: [lumi, wren, tomas_v, amelie_d, mei_lin]}
  - {username: mei_lin, name: 林小梅, description: "虚构的演示账号。开一间小茶馆，养一只大猫。",
     follows: [lumi, haruto_k, jisoo_p, ines_r, wren]}
  - {username: noam_b, name: נועם ברק, description: "חשבון הדגמה בדיוני. צפר וספרן.",
     follows: [lumi, layla_h, wren, priya_s]}
  - {username: otto_w, name: Otto Winkler, description: "Erfundenes Demokonto. Repariert Fahrräder, auch hoffnungslose.",
     follows: [lumi, wren, amelie_d, haruto_k], hashtags: [SkyWatch]}
  - {username: amelie_d, name: Amélie Dufour, description: "Compte de démonstration fictif. Jardinière de balcon.",
     follows: [lumi, ines_r, otto_w, layla_h]}
  - {username: priya_s, name: प्रिया शर्मा, description: "काल्पनिक डेमो खाता। गणित पढ़ाती हूँ, चाय पीती हूँ।",
     follows: [lumi, tomas_v, wren, mei_lin]}
  - {username: jisoo_p, name: 박지수, description: "가상의 데모 계정입니다. 그림 그리고 산에 갑니다.",
     follows: [lumi, haruto_k, mei_lin, amelie_d]}
  - {username: sanna_l, name: Sanna Lind, description: "Made-up demo account: a protected one. Swims all winter.",
     follows: [wren, lumi], protected_from: [otto_w, ines_r]}

lists:
  - {by: wren, name: Night owls, description: Made up. They look up., members: [tomas_v, layla_h, priya_s, jisoo_p]}

communities:
  - {by: amelie_d, external_id: demo-gardeners, name: Balcony Gardeners, description: Made up. Small pots and large hopes.,
     members: [wren, ines_r, mei_lin, jisoo_p]}
  - {by: wren, external_id: demo-party, name: Surprise Committee, description: Made up. Otto must not find out.,
     access: members, join_policy: approval, members: [haruto_k, amelie_d, priya_s]}

# Oldest first. These are there from the start.
history:
  - {key: bees, by: wren, minutes_ago: 1500, lang: en, liked_by: [amelie_d, noam_b, ines_r],
     text: "The bees have agreed on a new home faster than my team agreed on a formatter. 🐝"}
  - {key: tomatoes, by: amelie_d, minutes_ago: 1380, lang: fr, liked_by: [ines_r, otto_w, layla_h],
     text: "Récolte de l'année sur le balcon : quatre tomates. Chacune a un prénom. 🍅"}
  - {key: train, by: haruto_k, minutes_ago: 1260, lang: ja, liked_by: [otto_w, jisoo_p],
     text: "一両だけの電車で終点まで。乗客は私と、大根を抱えたおばあさん。"}
  - {key: primes, by: priya_s, minutes_ago: 1100, lang: hi, liked_by: [wren, tomas_v, noam_b],
     text: "आज एक बच्चे ने पूछा, सबसे बड़ी संख्या के बाद क्या आता है? मैंने कहा: छुट्टी की घंटी।"}
  - {key: mint, by: jisoo_p, community: demo-gardeners, minutes_ago: 1050, lang: en, liked_by: [amelie_d, mei_lin],
     text: "I planted one mint. I now live with the mint."}
  - {key: mint-2, by: amelie_d, reply_to: mint, minutes_ago: 1040, lang: en, liked_by: [jisoo_p],
     text: "@jisoo_p Give it a pot of its own, and never tell it where the others are."}
  - {key: tour, by: lumi, pinned: true, minutes_ago: 960, lang: en, liked_by: [wren, haruto_k, jisoo_p, ines_r, mei_lin, amelie_d],
     text: "Ten harbours, one boat, no roof. The #HarbourTour starts tomorrow. Bring a coat.",
     corrected: "Twelve harbours, one boat, no roof. The #HarbourTour starts tomorrow. Bring a coat."}
  - {key: tour-ko, by: jisoo_p, minutes_ago: 950, lang: ko, reply_to: tour, liked_by: [lumi],
     text: "@lumi 부산에도 와 주세요! 코트는 벌써 샀어요."}
  - {key: bike, by: otto_w, minutes_ago: 800, lang: de, liked_by: [haruto_k, wren],
     text: "Kunde: „Es klappert ein bisschen.“ Das Fahrrad hat kein Vorderrad."}
  - {key: cat, by: mei_lin, minutes_ago: 700, lang: zh, liked_by: [haruto_k, jisoo_p, priya_s, ines_r],
     text: "今天的第一位客人又是我家的猫。点了阳光，没付钱。🐈"}
  - {key: starlings, by: noam_b, category: sighting, minutes_ago: 560, lang: iw, liked_by: [layla_h, wren, priya_s],
     text: "אלפי זרזירים מעל השדה הערב, ואף אחד מהם לא מנהל את האחרים. #SkyWatch"}
  - {key: finale, by: ines_r, minutes_ago: 480, lang: en, withheld_in: [DE], reported_by: [otto_w, mei_lin],
     text: "Spoiler: the lighthouse keeper did it. (Withheld in Germany, where the finale airs next week. Switch your country to DE and this goes.)"}
  - {key: swim, by: sanna_l, minutes_ago: 440, lang: en, liked_by: [wren],
     text: "Four degrees, two minutes, one swan with opinions. Only my followers get to hear how I screamed."}
  - {key: summit, by: jisoo_p, minutes_ago: 400, lang: ko, liked_by: [mei_lin, haruto_k],
     text: "정상에서 별을 그리려고 했는데, 연필을 산 아래에 두고 왔다. #SkyWatch"}
  - {key: basil, by: amelie_d, minutes_ago: 330, lang: fr, liked_by: [ines_r, tomas_v],
     text: "La lune est si claire ce soir que le basilic croit qu'il fait jour. #SkyWatch"}
  - {key: borrow, by: wren, minutes_ago: 270, lang: en, liked_by: [priya_s, otto_w, haruto_k],
     text: "Argued with the borrow checker for an hour. It was right. I hate how calm it stays. #Rust"}
  - {key: borrow-2, by: otto_w, minutes_ago: 262, lang: en, reply_to: borrow, liked_by: [wren],
     text: "@wren Could it come and check who borrowed my 15 mm spanner?"}
  - {key: borrow-3, by: wren, minutes_ago: 255, lang: en, reply_to: borrow-2, liked_by: [otto_w],
     text: "@otto_w That was a move, not a borrow. Sorry."}
  - {key: spanner, by: priya_s, community: demo-party, minutes_ago: 230, lang: en, liked_by: [wren, haruto_k],
     text: "The cake for Otto is ordered. It is shaped like a 15 mm spanner."}
  - {key: bread, by: ines_r, minutes_ago: 190, lang: pt, liked_by: [tomas_v, amelie_d, wren],
     text: "Quatro da manhã: só eu, o forno e um gato que finge que não está à espera. 🥖"}
  - {key: chai, by: priya_s, minutes_ago: 150, lang: hi, liked_by: [mei_lin, layla_h],
     text: "छत पर चाय, ऊपर सप्तर्षि। कॉपियाँ कल जाँचूँगी। #SkyWatch"}
  - {key: saturn, by: tomas_v, category: sighting, minutes_ago: 95, lang: es, liked_by: [lumi, layla_h, priya_s, ines_r, noam_b],
     photo: {file: saturn, alt_text: "Saturno y sus anillos sobre un cielo oscuro"},
     text: "Saturno desde la azotea. Mi vecina dice que es una pegatina en la lente. #SkyWatch"}
  - {key: saturn-2, by: wren, minutes_ago: 88, lang: en, reply_to: saturn, liked_by: [tomas_v],
     text: "@tomas_v Saving you a jar of honey for five minutes at that telescope."}
  - {key: ramen, by: haruto_k, minutes_ago: 52, lang: ja, liked_by: [mei_lin, wren],
     text: "流れ星を待っていたら、ラーメンがのびた。願い事は「替え玉」。🍜 #SkyWatch"}
  - {key: moon, by: layla_h, category: sighting, minutes_ago: 24, lang: ar, liked_by: [noam_b, tomas_v, lumi],
     text: "القمر الليلة يشبه حرف النون، ولا ينقصه إلا نجمة فوقه. #SkyWatch"}
  - {key: where, by: priya_s, minutes_ago: 15, lang: en, text: "Where are you watching from tonight?",
     poll: [[A roof, [tomas_v, lumi, ines_r]], [A balcony, [amelie_d, mei_lin]], [My bed, [otto_w]]]}
  # An import makes no trend, so these are posted now.
  - {key: blanket, by: amelie_d, text: "Une couverture, un thé, le balcon. Je suis prête. #SkyWatch"}
  - {key: roof, by: tomas_v, liked_by: [wren], text: "Azotea abierta a las diez. Hay sillas para seis. #SkyWatch #BringAFlask"}
  - {key: flask, by: wren, text: "The bees are in bed, so I am free. #SkyWatch #BringAFlask"}
  - {key: lamp, by: otto_w, text: "Heute bleibt sogar mein Fahrradlicht aus. #SkyWatch #BringAFlask"}
  - {key: thermos, by: mei_lin, liked_by: [haruto_k], text: "保温壶已经灌满了。 #SkyWatch #BringAFlask"}
  - {key: hill, by: jisoo_p, text: "언덕 위에 자리 잡았어요. #SkyWatch #BringAFlask"}
  - {key: dark, by: noam_b, text: "כיביתי את כל האורות בספרייה. #SkyWatch"}
  - {key: harbour, by: lumi,
     liked_by: [wren, layla_h, haruto_k, tomas_v, ines_r, mei_lin, noam_b, amelie_d, jisoo_p],
     photo: {file: harbour, alt_text: "A sailing boat in a harbour at sunset"},
     text: "Sound check done. The gulls were a little flat. #HarbourTour"}

# One of these is posted every few seconds, while anyone has a socket open.
live:
  - {key: honey, by: tomas_v, reply_to: saturn-2, liked_by: [ines_r], text: "@wren ¡Trato hecho! Trae también una bufanda."}
  - {key: clouds, by: otto_w, liked_by: [amelie_d], text: "Sternschnuppenbericht aus Bremen: Wolke. Daneben noch eine Wolke. #SkyWatch"}
  - {key: tea, by: mei_lin, liked_by: [haruto_k, priya_s], text: "打烊了。泡一壶乌龙，搬把椅子到门口等流星。#SkyWatch"}
  - {key: lights, by: lumi, quotes: saturn, liked_by: [tomas_v, wren, layla_h], retweeted_by: [ines_r],
     text: "Turning the stage lights off for one song tonight, so that everyone can look up."}
  - {key: fainted, by: tomas_v, reply_to: lights, liked_by: [lumi, ines_r], text: "@lumi Necesito sentarme un momento."}
  - {key: ink, by: layla_h, liked_by: [wren], text: "غمستُ القلم في فنجان القهوة بدل المحبرة. الخط جميل، والقهوة لا."}
  - {key: rolls, by: ines_r, liked_by: [amelie_d], text: "@wren o teu mel acabou em dois dias. As abelhas fazem horas extra?"}
  - {key: union, by: wren, reply_to: rolls, liked_by: [ines_r, otto_w], text: "@ines_r They have a very strong union."}
  - {key: owl, by: noam_b, liked_by: [layla_h], text: "ינשוף התיישב על שלט הספרייה. סוף סוף קורא ששומר על השקט. 🦉"}
  - {key: first, by: jisoo_p, liked_by: [mei_lin], retweeted_by: [haruto_k], text: "방금 하나 떨어졌다! 소원은 너무 길어서 반만 빌었다. #SkyWatch"}
  - {key: missed, by: haruto_k, reply_to: first, liked_by: [jisoo_p], text: "@jisoo_p くしゃみをしていて見逃しました。"}
  - {key: count, by: priya_s, liked_by: [tomas_v, noam_b], retweeted_by: [tomas_v], text: "अब तक सात टूटते तारे। अभाज्य संख्या है, इसलिए यहीं रुक रही हूँ। #SkyWatch"}
  - {key: encore, by: lumi, liked_by: [jisoo_p, amelie_d, otto_w, mei_lin], text: "A ferry just sounded its horn in the right key. It is in the band now. #HarbourTour"}
  - {key: snail, by: amelie_d, liked_by: [otto_w], retweeted_by: [layla_h], text: "Un escargot est monté au quatrième étage. Il a mérité cette laitue."}
  - {key: green, by: wren, liked_by: [priya_s, haruto_k], text: "All tests green on the first try. Something is badly wrong. #Rust"}
  - {key: bell, by: otto_w, reply_to: green, liked_by: [wren], text: "@wren When a bicycle goes quiet, it is because the noisy part fell off."}
  - {key: gap, by: otto_w, liked_by: [tomas_v, lumi], text: "Eilmeldung aus Bremen: eine Lücke in den Wolken! Darin ein Flugzeug. #SkyWatch"}
  - {key: kettle, by: mei_lin, liked_by: [jisoo_p], text: "猫占了我的椅子。我站着看，它躺着看。"}
  - {key: wish, by: layla_h, quotes: count, liked_by: [priya_s], text: "رأيتُ الثامن. آسفة يا بريا! #SkyWatch"}
  - {key: eleven, by: priya_s, reply_to: wish, liked_by: [layla_h, wren], text: "@layla_h अब ग्यारह तक जागना पड़ेगा।"}
  - {key: dough, by: ines_r, liked_by: [mei_lin], text: "Vi uma estrela cadente e pedi que a massa levede. Sou uma pessoa prática. #SkyWatch"}
  - {key: last-train, by: haruto_k, liked_by: [otto_w], text: "終電の窓から、やっと一つ見えた。おやすみなさい。#SkyWatch"}
  - {key: neighbour, by: tomas_v, liked_by: [lumi, amelie_d, wren], text: "Mi vecina ha vuelto con una silla y un termo. Dice que solo viene a vigilar la pegatina."}
  - {key: goodnight, by: lumi, liked_by: [wren, layla_h, tomas_v, noam_b, priya_s],
     text: "Goodnight, harbour. We made-up people are off to bed, so the timeline is all yours."}
