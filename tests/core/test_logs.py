"""A log keeps its failure whole, loses its noise under a notice, and stops at what is routine."""

import random
import re

import pytest

from snugjson import compact_json, compact_text, count_tokens, expand
from snugjson._records import Query

from .outputs import (
    FAILURES,
    actions_job,
    chatter,
    failing_output,
    name,
    shell_run,
    stamped,
    travis_job,
)
from .reader import check_lines

WHY = "Why did the build fail?"


def shortened(lines, budget, query=None):
    text = "\n".join(lines)
    output = compact_json(text, budget, query)
    check_lines(output, text)
    assert count_tokens(output) <= budget
    return output


@pytest.mark.parametrize("runner", [actions_job, travis_job, shell_run])
@pytest.mark.parametrize("tool", FAILURES)
def test_a_failure_keeps_the_block_that_explains_it(tool, runner):
    lines, block = failing_output(tool)
    assert "\n".join(block) in shortened(runner(lines), 500, WHY)


@pytest.mark.parametrize("runner", [actions_job, travis_job])
def test_a_failure_with_no_alarm_word_is_found_before_the_clean_up(runner):
    complaint = ["These files need formatting:", *(f"src/{name(at)}.js" for at in range(5))]
    output = shortened(runner([*chatter(9, 300), *complaint]), 400, WHY)
    assert "\n".join(complaint) in output
    assert "make check\n" in output
    assert sum(line in output for line in chatter(3, 300)) < 5


def test_a_status_above_the_output_speaks_of_all_of_it():
    lines, block = failing_output("python")
    assert "\n".join(block) in shortened(["Exit code 1", *chatter(1, 300), *lines], 400)


def test_a_failed_test_comes_before_exceptions_that_were_only_logged():
    logged = [f"{name(at).title()}Error: {name(at)} is on purpose" for at in range(200)]
    lines, block = failing_output("go")
    assert "\n".join(block) in shortened(shell_run([*logged, *lines, *logged]), 400)


def test_an_error_of_several_lines_is_read_from_its_first():
    message = [f"E   {line}" for line in chatter(5, 60)]
    output = shortened(shell_run([*chatter(1, 200), *message, *chatter(2, 200)]), 300)
    assert "\n".join(message[:4]) in output


def test_ticks_are_routine_only_beside_a_summary():
    ticks = [f"✔ {name(at)}" for at in range(900)]
    assert count_tokens(shortened(ticks, 800)) > 700
    assert count_tokens(shortened([*ticks, "# pass 900"], 800)) < 100


def test_a_job_keeps_its_name():
    lines = actions_job(failing_output("go")[0])
    lines[35] = stamped(["Complete job name: unit tests"])[0]
    assert "\nComplete job name: unit tests\n" in shortened(lines, 400)


def test_a_clean_run_leaves_its_budget_unspent():
    passes = [f"tests/test_{name(at)}.py::test_error_{at} PASSED" for at in range(1500)]
    output = shortened([*passes, "=== 1500 passed in 4.2s ==="], 8000, "Run the tests.")
    assert output.split("\n")[2:] == [
        "… [1496 similar lines not shown]",
        *passes[-2:],
        "=== 1500 passed in 4.2s ===",
    ]


def test_what_was_searched_for_is_not_routine():
    lines = [f"10:00:{at % 60:02} INFO parcel {at} left the depot" for at in range(900)]
    assert count_tokens(shortened(lines, 1000)) < 200
    assert count_tokens(shortened(lines, 1000, '{"pattern": "depot"}')) > 900


def test_the_commonest_kinds_are_counted():
    lines = [f"a/{name(at)}.c:{at}:1: this line is too long" for at in range(700)]
    lines[::7] = [f"a/{name(at)}.c:1:1: imports are out of order" for at in range(100)]
    counts = '600 like "this line is too long"; 100 like "imports are out of order"'
    assert shortened(lines, 1000).startswith(f"… [commonest lines: {counts}]\n")


def test_a_runners_noise_goes_under_one_notice():
    output = shortened(travis_job(failing_output("go")[0]), 500)
    assert output.startswith("… [removed: colour codes, overwritten progress]\n")
    assert not re.search("[\x1b\r]|fold:", output)
    output = shortened(actions_job(failing_output("go")[0]), 500)
    assert output.startswith("… [removed: timestamps]\n")
    assert "2031" not in output


def test_each_job_is_named_once_above_its_lines():
    lines = [
        line
        for job in ("lint", "unit")
        for line in stamped([*chatter(job, 200), f"error: {job} is broken"], f"{job}\tRun it\t")
    ]
    output = shortened(lines, 400)
    assert output.startswith("… [removed: timestamps, repeated job names]\n")
    assert re.findall(r"(?m)^\w+(?=\t)|\w+ is broken", output) == [
        *("lint", "lint is broken", "unit", "unit is broken")
    ]


def test_a_service_keeps_its_times_even_on_a_traceback():
    lines = stamped([*chatter(1, 300), *FAILURES["python"][1].split("\n"), "", *chatter(2, 300)])
    assert "\n".join(lines[300:304]) in shortened(lines, 500)


def test_a_question_of_time_keeps_a_runners_times():
    lines = actions_job(failing_output("go")[0])
    assert lines[-302] in shortened(lines, 800, "How long did the job take?")


def test_a_message_among_redraws_stays():
    bar = [f"copying {at / 10}% [{'#' * (at // 50):<20}]" for at in range(1000)]
    bar[400] = "one part is damaged"
    output = shortened(["Start", "\r".join(bar), "Done"], 200)
    assert output.split("\n")[1:] == ["Start", f"one part is damaged\r{bar[-1]}", "Done"]


def test_exact_lines_are_there_for_the_asking():
    lines = travis_job(failing_output("go")[0])
    text = "\n".join(lines)
    for output in (compact_text(text, 500), compact_json(text, 500, detect_formats=False)):
        assert "[removed" not in output
        assert lines[-303] in output
        check_lines(output, text)
    assert expand(text, 500, offset=len(lines) - 303).startswith(lines[-303])


def test_a_cleaned_line_cannot_pass_for_a_marker():
    output = shortened(actions_job([*chatter(4, 200), "… [5 lines not shown]"]), 400)
    assert output.startswith("…… [removed")
    assert "\n… [5 lines not shown]\n" in output


def test_the_ids_of_a_call_select_no_lines():
    lines = actions_job(failing_output("go")[0])
    lines[30] += " of job 5512345"
    assert "5512345" not in shortened(lines, 500, Query(WHY, "5512345"))


def noisy_log(seed):
    rng = random.Random(seed)
    kinds = ["GET /a 200", "Compiling x", "test y ... ok", "ERROR lost", "WARN late", "  at f", ""]
    lines = []
    while len(lines) < 300:
        kind = rng.choice([*kinds, "$ make", "exited with 1", "… [3 lines not shown]", "é€ 😀"])
        lines += [
            kind and f"{kind} {rng.randrange(90, 99)}" for _ in range(rng.choice([1, 1, 3, 30]))
        ]
    dress = [
        lambda line: f"\x1b[1;3{rng.randrange(8)}m{line}\x1b[0m",
        lambda line: f"busy 1%\rbusy 2%\r\x1b[K{line}",
        lambda line: f"{line}\r",
    ]
    plain = lines
    for wear in rng.sample(dress, rng.randrange(4)):
        lines = [wear(line) if rng.random() < 0.3 else line for line in lines]
    return plain, rng.choice([lines, stamped(lines), stamped(lines, "job\tstep\t")])


@pytest.mark.parametrize("seed", range(40))
def test_order_counts_and_what_was_removed_are_as_stated(seed):
    plain, lines = noisy_log(seed)
    budget, at = random.Random(seed).choice([60, 150, 400]), 0
    kinds = [re.sub(r" \d\d$", "", line) for line in plain]
    output = shortened(lines, budget, [None, "what was lost?"][seed % 2])
    mark = max(re.findall(r"(?m)^…+(?= \[)", output), key=len)
    for line in output.split("\n"):
        if gap := re.match(
            rf"{mark} \[(\d+) (similar )?lines? not shown(?:; (\d+) .* (?:an )?(\w+))?", line
        ):
            hidden = kinds[at : (end := at + int(gap[1]))]
            assert not gap[2] or set(hidden) in (
                {*kinds[max(at - 1, 0) : at]},
                {*kinds[end : end + 1]},
            )
            if gap[3]:
                is_error = gap[4].startswith("error")
                assert int(gap[3]) == hidden.count("ERROR lost" if is_error else "WARN late")
            at = end
        elif not line.startswith(f"{mark} ["):
            at += 1
