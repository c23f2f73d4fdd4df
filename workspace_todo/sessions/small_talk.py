"""Prompts that ask for no new work. This decides where a prompt is shown, and never whether it is kept."""

_SMALL_TALK_WORDS = frozenset(
    """
    a again agreed ah aha ahead all alright amazing and anyway awesome back be btw by can carry cheers come continue
    cool correct curious do does done excellent fair far fine for get go going good got gotcha great ha haha hello hey
    hi hm hmm huh i interesting is it it's job just k keep kk let's lgtm lol look looking looks lot love lovely makes
    me more morning much neat next nice now oh ok okay on one onward oops perfect please pls proceed ready really
    resume right see seems sense so sorry sound sounds step sure sweet that that's thank thanks then this thx to ty
    understood up us very we well with wonderful wondering work worked works wow yay yea yeah yep yes you yup
    alles aus bitte danke gerne gut ja klar mach machen passt prima schön sieht super weiter weitermachen
    adelante bien bueno claro continúa continua dale gracias genial listo muy perfecto sigue siguiente sí si vale
    favor por
    accord bon continuez d'accord merci oui parfait suite très vas vas-y allez-y y
    avanti bene certo grazie obrigada obrigado pode prosegui sim sì va vai ótimo
    bedankt door ga goed prima verder dalej dobrze dzięki tak devam evet tamam
    ага давай дальше да далее ладно ок отлично продолжай продолжайте спасибо хорошо
    好 好的 嗯 对 是的 可以 行 继续 请继续 继续吧 谢谢 下一个 不错 很好 繼續 謝謝
    はい 了解 了解です 続けて 続けてください ありがとう ありがとうございます いいね お願いします 次 次へ
    네 응 좋아 좋아요 계속 계속해 계속해줘 감사합니다 고마워 다음
    """.split()  # noqa: SIM905
)
_PUNCTUATION = dict.fromkeys(map(ord, ".,;:!?¡¿…()*~。，、！？"), " ")


def is_small_talk(text: str) -> bool:
    """Whether it says nothing about the work, as "ok go on" does."""
    words = text.casefold().replace("’", "'").translate(_PUNCTUATION).split()
    return all(word in _SMALL_TALK_WORDS or not any(map(str.isalnum, word)) for word in words)


def is_question(text: str) -> bool:
    """Whether it asks something. A polite order, such as "can you add a test?", does not."""
    polite = ("can you", "could you", "would you", "will you", "can we", "could we", "please")
    return text.rstrip().endswith(("?", "？", "؟")) and not text.casefold().startswith(polite)
