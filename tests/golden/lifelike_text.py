"""Seeded results that are not JSON, and the words that all lifelike results are made of."""

# ruff: noqa: SIM905 (the word lists are easier to read as text)

from datetime import UTC, datetime

NOUNS = """job user order volume cluster invoice author owner cache queue token region bucket worker
ledger schema socket tenant route index policy backup gateway session replica payment""".split()
VERBS = "loads drops retries renders skips syncs updated stopped parsing copies signs moves".split()
FILLERS = "the a of the with after for every slow stale empty large and when is not".split()
ALARMS = (
    "Error: {} cannot be reached",
    "FAILED {} - AssertionError",
    "fatal: unable to read {}",
    "panic: {} was killed",
    "not ok 7 - {}",
    "the {} request timed out and will be sent again",
    "connection refused by {}",
    "permission denied for {}",
    "CRITICAL {} crashed: Segmentation fault",
    "aborting {} after an exception",
    "warning: {} is deprecated",
    "{} errors=0 failed: false",
    "Fehler: {}",
    "Ошибка: {}",
    "错误 {} 失败 エラー",
)
OTHER_SCRIPTS = (
    "описание заказ оплата доставка в для склада клиента возврат счёта ошибка не".split(),
    "説明 注文 支払い 配送 倉庫 の を 。 、 記録 返品 東京".split(),
    "说明 订单 付款 仓库 客户 ， 退货 的 发票 北京".split(),
)


def spread(rng, least, most):
    """A number in the range, each doubling being about as likely as another."""
    low = least << rng.randrange((most // least).bit_length())
    return rng.randint(low, min(low * 2, most))


def digits(rng, count):
    return rng.randbytes(count).hex()[:count]


def moment(seconds):
    return datetime.fromtimestamp(1767225600 + seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def slug(rng):
    return f"{rng.choice(NOUNS)}-{rng.choice(VERBS)}-{digits(rng, 4)}"


def path(rng, depth):
    return "/".join(rng.choices(NOUNS, k=depth + 2)) + rng.choice((".py", ".rs", ".md"))


def sentence(rng, words):
    return " ".join(rng.choices(NOUNS + VERBS + FILLERS, k=words)).capitalize()


def paragraph(rng, sentences):
    return " ".join(f"{sentence(rng, rng.randint(4, 16))} ({slug(rng)})." for _ in range(sentences))


def chatter(rng):
    """A function that makes a log's message: runs of look-alikes, and now and then an alarm."""
    usual = [sentence(rng, rng.randint(2, 8)) for _ in range(spread(rng, 1, 40))]
    run, odds = spread(rng, 1, 60), rng.choice((0, 0.004, 0.02, 0.1, 0.4))
    alarms = rng.sample(ALARMS, rng.randint(1, 6))

    def message(n):
        if rng.random() < odds:
            return rng.choice(alarms).format(rng.choice((slug(rng), rng.choice(NOUNS))))
        status = 503 if rng.random() < 0.03 else 200
        return f"{usual[n // run % len(usual)]} {n} in {rng.randrange(900)}ms {status}"

    return message


def service_log(rng):
    message = chatter(rng)
    return "".join(f"{moment(n * 7)} {message(n)}\n" for n in range(spread(rng, 60, 700)))


def build_log(rng):
    message, lines = chatter(rng), []
    for step in range(spread(rng, 4, 30)):
        lines.append(f"Step {step}: {sentence(rng, 3)}")
        lines += [f"  {message(len(lines) + n)}" for n in range(spread(rng, 2, 50))]
    return "\n".join([*lines, "Finished with exit code 1"])


def pytest_log(rng):
    names = [f"tests/{path(rng, 0)}::test_{slug(rng)}" for _ in range(spread(rng, 30, 300))]
    failed = rng.sample(names, rng.randrange(7))
    lines = [f"{name} {'FAILED' if name in failed else 'PASSED'}" for name in names]
    for name in failed:
        lines += [f"____ {name} ____", "Traceback (most recent call last):"]
        for _ in range(spread(rng, 1, 14)):
            lines += [f'  File "{path(rng, 2)}", line {rng.randrange(400)}', f"    {slug(rng)}()"]
        lines += [f"ValueError: {sentence(rng, 6)}", ""]
    return "\n".join([*lines, f"==== {len(failed)} failed, {len(names) - len(failed)} passed ===="])


def diff(rng):
    lines = []
    for _ in range(spread(rng, 2, 24)):
        name = path(rng, 1)
        lines += [f"diff --git a/{name} b/{name}", f"--- a/{name}", f"+++ b/{name}"]
        lines.append(f"@@ -{rng.randrange(300)},7 +{rng.randrange(300)},9 @@")
        lines += [f"{rng.choice('  +-')}    {sentence(rng, 5)}" for _ in range(spread(rng, 4, 60))]
    return "\n".join(lines)


def table(rng):
    rows = [
        f"{slug(rng):32}{'Error' if rng.random() < 0.02 else 'Running':10}{rng.randrange(40)}d"
        for _ in range(spread(rng, 40, 500))
    ]
    return "\r\n".join([f"{'NAME':32}{'STATUS':10}AGE", *rows])


def search_hits(rng):
    files = [path(rng, 1) for _ in range(spread(rng, 4, 40))]
    return "".join(
        f"{file}:{n * 9 + 1}:    {sentence(rng, 6)}\n"
        for file in files
        for n in range(spread(rng, 1, 40))
    )


def article(rng):
    length = spread(rng, 2, 100)
    sections = [
        f"## {sentence(rng, 3)}\n\n{paragraph(rng, spread(rng, 1, length))}\n"
        for _ in range(1 + 150 // length)
    ]
    return rng.choice(("\n", "\n", " ")).join(sections)


def one_line(rng):
    words = rng.choice(OTHER_SCRIPTS)
    unspaced = "".join(rng.choices(words, k=2000))
    addresses = ",".join(f"https://example.com/{path(rng, 3)}" for _ in range(120))
    return rng.choice(
        (paragraph(rng, 150), service_log(rng).replace("\n", " "), unspaced, addresses)
    )


KINDS = (service_log, build_log, pytest_log, diff, table, search_hits, article, one_line)
