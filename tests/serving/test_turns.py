"""The line in which visitors' runs wait."""

import threading

from rarity_core.serving.turns import Turns


def join_line(turns, visitor, served):
    def run():
        with turns.of(visitor):
            served.append(visitor)

    thread = threading.Thread(target=run, daemon=True)
    before = turns.waiting
    thread.start()
    while thread.is_alive() and turns.waiting == before:
        thread.join(0.001)
    return thread


def test_visitors_are_served_in_order_and_before_what_can_wait():
    turns, served = Turns(longest_turn=60), []
    with turns.of("first"):
        for visitor in "abc":
            join_line(turns, visitor, served)
        assert not served
        turns.give_way()
        served.append("the extras")
    assert served == ["a", "b", "c", "the extras"]


def test_slow_work_does_not_hold_up_the_line():
    turns, served = Turns(longest_turn=0.01), []
    with turns.of("slow"):
        join_line(turns, "quick", served).join(10)
        assert served == ["quick"]


def test_a_visitor_does_not_wait_for_their_own_earlier_run():
    turns, served, visitor = Turns(longest_turn=60), [], object()
    with turns.of(visitor):
        join_line(turns, visitor, served).join(10)
        assert served == [visitor]
