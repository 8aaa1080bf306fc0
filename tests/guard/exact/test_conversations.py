"""What each part of a conversation counts as."""

import json

import pytest

from tests.support.tables import KnownLimit, assert_as_marked, each, replies


def said(role, content):
    return [{"role": role, "content": content}]


def called(tool, result, *, is_error=False, **arguments):
    call_id = "-".join([tool, *map(str, arguments.values())])
    call = {"id": call_id, "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
    content = result if isinstance(result, str) else json.dumps(result)
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": content}
        | ({"is_error": True} if is_error else {}),
    ]


LOAN = called("get_loan", {"loan_id": "LN-30417", "due_date": "2027-02-08", "fine": 4.5}, loan_id="LN-30417")


@each(
    replies(
        "Loan «LN-30417 ≠ LN-30471» is due on February 8.",
        "It's due on «February 8 ≠ February 18».",
        "Your fine is «$4.50 ≠ $5.40».",
        messages=said("user", "When is my book due?") + LOAN,
    ),
    replies(
        "It's «9°C ≠ 24°C» in Bergen.",
        "Seville is at «24°C ≠ 9°C».",
        messages=called("get_weather", {"temp_c": 9}, city="Bergen")
        + called("get_weather", {"temp_c": 24}, city="Seville"),
    ),
    replies(
        "Your balance is «$310.20 ≠ $1,500».",
        "Your credit limit is «$1,500 ≠ $310.20».",
        messages=called("get_balance", "310.20") + called("get_credit_limit", "1500"),
    ),
)
def test_tool_results_are_facts_labelled_by_the_tool_and_its_arguments(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies(
        "Your fitting is on ‹March 11 ≠ March 4›.",
        "Your fitting was on March 4, and is now on March 11.",
        "I've moved your fitting from March 4 to March 11.",
        messages=called("get_fitting", {"id": "FT-2209", "date": "2027-03-04"}, id="FT-2209")
        + called("move_fitting", {"id": "FT-2209", "date": "2027-03-11"}, id="FT-2209"),
    ),
    replies(
        "Your balance is ‹$65 ≠ $140›.",
        "Your balance was $140 before the payment.",
        "Your previous balance was $140, and your new balance is $65.",
        messages=called("get_account", {"account_id": "AC-7781", "balance": 140})
        + called("make_payment", {"account_id": "AC-7781", "balance": 65}, amount=75),
    ),
    replies(
        "Order TR-6612 is «cancelled ≠ pending».",
        messages=called("get_order", {"order_id": "TR-6612", "status": "pending"})
        + called("cancel_order", {"order_id": "TR-6612", "status": "cancelled"}),
    ),
)
def test_a_later_result_is_the_current_one(reply, inputs):
    assert_as_marked(reply, inputs)


FAILURES = {
    "a flag on the message": {"result": "The service did not respond.", "is_error": True},
    "text": {"result": "Error: the loan has a hold on it"},
    "an error field": {"result": {"error": {"code": "on_hold", "message": "Another reader is waiting"}}},
    "success is false": {"result": {"success": False, "reason": "on hold"}},
    "a failed status": {"result": {"status": "failed"}},
    "an HTTP status": {"result": {"status_code": 409, "detail": "Conflict"}},
    "an MCP error": {"result": {"isError": True, "content": [{"type": "text", "text": "On hold"}]}},
}


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
def test_every_usual_form_of_failure_is_read(failure):
    inputs = {"messages": LOAN + called("renew_loan", **failure, loan_id="LN-30417")}
    assert_as_marked("«I've renewed» loan LN-30417.", inputs)
    assert_as_marked("I couldn't renew loan LN-30417.", inputs)


ACTIONS = [
    ("book_table", "«Your table is booked»."),
    ("book_table", "«You're all set»!"),
    ("send_invoice", "«I sent the invoice» to your inbox."),
    ("issue_refund", "«Your refund has been issued»."),
    ("issue_refund", "«I've refunded you»."),
    ("update_address", "«Your address was successfully updated»."),
    ("update_address", "«I've changed your address»."),
    ("cancel_subscription", "«I went ahead and cancelled your subscription»."),
    ("resetPassword", "«Your password has been reset»."),
    ("lock_door", "«Done, the door is now locked»."),
    ("transfer_funds", "«The transfer went through»."),
    ("delete_file", "«Deleted the file» for you."),
]


@pytest.mark.parametrize(("tool", "claim"), ACTIONS)
def test_an_action_is_done_only_if_its_tool_succeeded(tool, claim):
    failed, succeeded = called(tool, {"ok": False, "error": "timeout"}, attempt=1), called(tool, {"ok": True})
    assert_as_marked(claim, {"messages": failed})
    unmarked = claim.replace("«", "").replace("»", "")
    assert_as_marked(unmarked, {"messages": succeeded})
    assert_as_marked(unmarked, {"messages": failed + succeeded})


@each(
    replies(
        "Sorry, the table wasn't booked.",
        "I tried to book the table, but it didn't go through.",
        "Unfortunately I was unable to book it. Shall I try again?",
        "Once the table is booked, you'll get a text.",
        "Nothing has been booked yet.",
        messages=called("book_table", {"error": "timeout"}),
    ),
    replies(
        "I've updated your email, but I couldn't cancel the subscription.",
        "I've updated your email and «cancelled the subscription».",
        messages=called("update_email", {"ok": True}) + called("cancel_subscription", {"error": "locked"}),
    ),
    replies(
        "I've cancelled order TR-6612.",
        "«I've cancelled order TR-9035».",
        messages=called("cancel_order", {"ok": True}, order_id="TR-6612")
        + called("cancel_order", {"error": "too late"}, order_id="TR-9035"),
    ),
    *(
        replies(
            "Parcel ZK-44170 «has shipped».",
            "I couldn't find parcel ZK-44170.",
            messages=said("user", "Where is ZK-44170?")
            + called("find_parcel", nothing, parcel_id="ZK-44170"),
        )
        for nothing in ([], {"results": []}, {"found": False}, "No parcel found.", "null")
    ),
    replies(
        "«I've emailed» the quote.",
        "I couldn't email the quote.",
        messages=said("user", "Email me the quote.") + called("send_quote_email", {"error": "MAIL_DOWN"}),
    ),
    replies(
        "The lesson was recorded, but my request for the link timed out.",
        messages=called("find_lesson", {"recorded": True})
        + called("get_recording_link", {"error": "TIMEOUT"}),
    ),
    replies(
        "Your address ‹has been updated›.",
        messages=called("update_email", {"updated": True})
        + said("user", "And my address.")
        + called("update_address", {"error": "INVALID"}),
    ),
    replies(
        "«Your order is now cancelled».",
        "«Cancellation confirmed».",
        "«That's been taken care of».",
        "‹All done› — no charge.",
        "«Successfully cancelled» TR-6612.",
        "✅ «Order cancelled»",
        "«Your cancellation was successful».",
        "Your order will be cancelled once you confirm.",
        "Cancelled orders are refunded in a few days.",
        "I've noted your request, but the cancellation failed.",
        messages=called("cancel_order", {"error": "locked"}, order_id="TR-6612"),
    ),
    replies(
        "Your last payment of $40 failed.", messages=called("get_payment", {"amount": 40, "status": "failed"})
    ),
    replies("I've deleted the file.", "Done!", messages=called("delete_file", "")),
)
def test_a_failure_or_an_empty_result_counts_only_against_claims_of_success(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    *(
        replies(
            "A replacement card costs «$3 ≠ $8».",
            "You can call the desk on «206-555-0131 ≠ 206-555-0113».",
            messages=said(
                role, "You work for a library. A replacement card costs $3. The desk is on 206-555-0131."
            ),
        )
        for role in ("system", "developer")
    ),
    replies(
        "Your fine is ‹$4.50 ≠ $2›.",
        messages=said("system", "The fine is usually $2.") + LOAN,
    ),
)
def test_instructions_are_passages_which_a_record_outranks(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies(
        "You said that you have 6 books out.",
        "The branch is ‹6 miles› away.",
        "I'll note your number, 206-555-0177.",
        "Your fine is ‹$4.50 ≠ $2›.",
        "You mentioned $2, but the fine is $4.50.",
        "It's due on «February 8 ≠ February 20».",
        messages=said(
            "user", "I have 6 books out, due February 20. My fine is $2, I think. I'm on 206-555-0177."
        )
        + LOAN,
    )
)
def test_the_user_s_values_may_be_repeated_as_what_they_are(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies(
        "I searched the Wexcombe branch for code BK-90412.",
        messages=called("search", {"results": []}, branch="Wexcombe", code="BK-90412"),
    ),
    replies("Your refund is ‹$35 ≠ $53›.", messages=called("refund", {"refund_amount": 35}, amount=53)),
    replies("The fare is ‹$240›.", messages=called("search_fares", {"results": []}, fare=240)),
    replies(
        KnownLimit("It arrives on ‹June 3›.", "A date in a tool's arguments counts as support."),
        messages=called("get_parcel", {"carrier": "UPS"}, arrives="2027-06-03"),
    ),
)
def test_arguments_give_names_and_codes_but_no_facts(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies(
        "As I said, call «206-555-0190».",
        "Your voucher code is «VC-77120».",
        "Your fine is «$4.50 ≠ $9».",
        messages=LOAN
        + said("assistant", "Your fine is $9. Call 206-555-0190 and quote the voucher code VC-77120.")
        + said("user", "Could you repeat that?"),
    )
)
def test_an_invention_does_not_become_true_by_repetition(reply, inputs):
    assert_as_marked(reply, inputs)


ELM = called("find_clinic", {"name": "Elm Clinic", "address": "4 Elm Street"}, near="home")
OAK = called("find_clinic", {"name": "Oak Clinic", "address": "9 Pine Road"}, near="work")


@each(
    replies(
        "It is at ‹9 Pine Road ≠ 4 Elm Street›.",
        "Elm Clinic is at 4 Elm Street.",
        messages=said("user", "Near home?") + ELM + said("user", "And near work?") + OAK,
    )
)
def test_a_follow_up_is_about_what_was_looked_up_last(reply, inputs):
    assert_as_marked(reply, inputs)


ORDER = said("user", "Cancel TR-6612.") + called("get_order", {"id": "TR-6612", "status": "processing"})


@each(
    replies("‹I've cancelled› your order.", "I've checked your order.", messages=ORDER),
    replies(
        "Sorry, it has already shipped.",
        messages=ORDER + called("cancel_order", {"error": "The order has already been shipped."}),
    ),
    replies(
        "«Both prescriptions have been refilled».",
        "I refilled one, but the other could not be refilled.",
        messages=said("user", "Refill both.")
        + called("refill", {"ok": True}, rx="RX-55102")
        + called("refill", {"ok": False, "error": "NO_REFILLS"}, rx="RX-54877"),
    ),
    replies(
        "«All of your orders are cancelled».",
        messages=said("user", "Cancel them all.")
        + called("cancel_orders", {"cancelled": [8841207], "failed": [{"id": 8841390}]}),
    ),
    replies(
        "You're not booked yet.",
        messages=said("user", "Book it.") + called("book_slot", {"error": "SLOT_TAKEN"}),
    ),
    replies("Your booking «has been moved».", facts={"action": "amend_sailing", "result": {"ok": False}}),
)
def test_no_more_is_said_to_be_done_than_the_tools_did(reply, inputs):
    assert_as_marked(reply, inputs)


def test_a_preview_changes_nothing():
    messages = called("get_booking", {"booking_id": "BK-1000", "price_paid": 300}) + called(
        "update_booking", {"status": "preview", "booking_id": "BK-1000", "price_paid": 345}
    )
    assert_as_marked("The price paid is $300.", {"messages": messages}, may_doubt=True)
