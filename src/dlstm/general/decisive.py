"""Small words that decide what a sentence claims."""

# By their kind. Those that a slash joins mean the same.
DECISIVE_WORDS = {
    "pronoun": (
        "i/me/my/mine/myself you/your/yours/yourself he/him/his/himself she/her/hers/herself "
        "we/us/our/ours/ourselves they/them/their/theirs/themselves"
    ),
    "question": "what/which who/whom whose when where why how",
    "quantifier": (
        "all/every/each some/several most many/much few both any only more less/fewer least always often/usually "
        "sometimes/occasionally everyone/everybody someone/somebody everything something"
    ),
    "modal": "can/could may/might must should/ought will/shall would",
    "link": (
        "or but because although/though while before after until since from without against off "
        "under/below/beneath/underneath above behind"
    ),
    # With one of these, the rest of the sentence need not be true.
    "hedge": (
        "almost/nearly allegedly/supposedly/reportedly/purportedly apparently/seemingly possibly/perhaps/maybe "
        "probably/likely unlikely partly/partially falsely/wrongly/mistakenly formerly/previously if unless "
        "fake/false/counterfeit/bogus/forged/phony former/ex alleged/supposed/suspected imaginary/fictional "
        "fail/fails/failed refuse/refuses/refused pretend/pretends/pretended forget/forgets/forgot "
        "deny/denies/denied doubt/doubts/doubted"
    ),
}
