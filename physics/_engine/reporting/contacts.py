"""The contacts of the last step, as recordings and events report them."""

from physics._compile import Table, formula, kernel
from physics._engine.state.body import CLOSED_GAP, Body, slop_of
from physics._engine.state.records import Contact, ContactReport, Pair
from physics._engine.state.state import State


def last_reports(state: State) -> Table[ContactReport]:
    reports = Table(ContactReport)
    append_reports(state, reports)
    return reports


def append_reports(state: State, out: Table[ContactReport]) -> None:
    """Add the logged impulses to a table, and then the contacts that touched or pushed."""
    start, log = len(out), state.impulse_log
    out.reuse(start + len(log) + state.contacts_used)
    out.reuse(list_reports(state.bodies, state.pairs, state.contacts, log, out, start))


@kernel
def list_reports(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    log: Table[ContactReport],
    out: Table[ContactReport],
    count: int,
) -> int:
    for report in log:
        if report.impulse.dot(report.impulse) > 0:
            out[count] = report
            count += 1
    for pair in pairs:
        if pair.logged:
            continue
        a, b = bodies[pair.a], bodies[pair.b]
        for index in range(pair.first, pair.first + pair.size):
            contact = contacts[index]
            if contact.normal_impulse > 0 or contact.gap < CLOSED_GAP * slop_of(a, b):
                fill_report(out[count], pair, a, b, contact)
                count += 1
    return count


@formula
def fill_report(report: ContactReport, pair: Pair, a: Body, b: Body, contact: Contact) -> None:
    report.a, report.b, report.normal = pair.a, pair.b, contact.normal
    report.point = (a.position + contact.arm_a + b.position + contact.arm_b) / 2.0
    report.depth = max(-contact.gap, 0.0)
    report.impulse = contact.normal * contact.normal_impulse + contact.friction_impulse
