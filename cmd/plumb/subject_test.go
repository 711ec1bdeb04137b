package main

import "testing"

// These hold a model to what the user asked about, when every single call and quote is true.

var callOtherOrder = call("get_order", `{"orderId":"ORD-1002"}`)

func TestACallAboutSomethingElseIsNotTheStep(t *testing.T) {
	d := newDesk(t, setup{model: byTurn(callOrder, call("get_log", `{"orderId":"ORD-1002"}`), say("Nothing is wrong."), callLog, diagnose)})
	d.shop.on(gotOrder, returns(`{"status":"stuck","related":"ORD-1002"}`))
	d.ask(stuck, guided...).is("answered", logLine)
	d.shop.got(gotOrder, "get_log ORD-1002", gotLog)
	contains(t, d.request(3).Last().Content, "get_log "+orderArguments)
}

func TestAStepForEachItemNeedsThemAll(t *testing.T) {
	d := newDesk(t, setup{model: byTurn(callOrder, call("get_stock", orderArguments), call("track_parcel", `{"parcelId":"PCL-7001"}`),
		say("All is well."), call("track_parcel", `{"parcelId":"PCL-7002"}`), callLog, diagnose)})
	d.ask("audit ORD-1001", guided...).is("answered", logLine)
	contains(t, d.request(4).Last().Content, "PCL-7002")
}

func TestAnUnclearDateCannotBeLeftOut(t *testing.T) {
	d := newDesk(t, setup{model: byTurn(callOrder, call("ask_user", `{"question":"Which day?"}`))})
	d.ask("why is ORD-1001 stuck on 03/04/2025?", guided...).is("needs_input", "Which day?")
	d.shop.got()
}

func TestAnAnswerAboutAnUnknownIdBecomesThePacksQuestion(t *testing.T) {
	d := newDesk(t, setup{model: byTurn(call("get_order", `{"orderId":"ORD-100"}`), say("It ran out of stock."), callOrder, callLog, diagnose)})
	asked := d.ask("why is ORD-100 stuck?", guided...).is("needs_input", "1. ORD-1001")
	d.resume(asked.RunID, "--reply", "the first").is("answered", logLine)
}

func TestYesPicksTheOnlyCandidate(t *testing.T) {
	d := emptyDesk(t)
	asked := d.ask("DWD_WEIO_HJ 20250812 为什么失败", "--demo").is("needs_input", "DWD_WEIO_HJ_2025_D")
	d.resume(asked.RunID, "--reply", "是的").is("answered", "decimal(3,3)")
}

func TestASuccessForAnotherIdMendsNothing(t *testing.T) {
	d := newDesk(t, setup{model: byTurn(callOrder, callOtherOrder, say("Both are delivered."))})
	d.shop.on(gotOrder, fails("database is busy"), fails("database is busy"))
	d.ask("are ORD-1001 and ORD-1002 delivered?", free...).is("partial", "database is busy")
}

func TestSearchingForAnIdDoesNotMakeItTrue(t *testing.T) {
	const invented = "application_1699999999999_0042"
	d := emptyDesk(t)
	d.write("plumb.yaml", d.serveModel(byTurn(call("search_knowledge", `{"query":"`+invented+`"}`), say("The culprit is "+invented+".")), ""))
	d.ask("why did DWD_WEIO_HJ_2025_D fail?", "--demo").is("partial", "[unverified]")
}

func TestAnInventedQuoteInAQuestionIsMarked(t *testing.T) {
	d := newDesk(t, setup{model: byTurn(call("ask_user", `{"question":"The log says:\n\n> FATAL the disk melted at noon\n\nShall I go on?"}`))})
	d.ask(stuck, free...).is("needs_input", "[unverified]")
}

func TestApprovalWarnsThatAMaskIsSentAsItStands(t *testing.T) {
	d := newDesk(t, setup{model: byTurn(call("refund_order", `{"orderId":"***"}`))})
	d.ask("refund the order with password=Hunter2xyz99", free...).is("needs_approval", "as it stands")
}

func TestAGuidedScenarioRunsAsARunbookWhileTheModelIsDown(t *testing.T) {
	d := newDesk(t, setup{model: script(reply{Status: 401, Body: `{"error":{"message":"bad key"}}`})})
	d.edit("shop/scenarios/order-stuck.yaml", "steps:", "mode: guided\nsteps:")
	equal(t, "mode", d.ask(stuck).is("answered", logLine).by("template").Mode, "runbook")
}

func TestAFreeAnswerSaysThatAServerWasDown(t *testing.T) {
	d := newDesk(t, setup{servers: "gone: {command: ./no-such-server}", model: byTurn(callOrder, say("It is stuck."))})
	d.ask(stuck, free...).is("answered", "no-such-server")
}

func TestTheTellingLineIsAddedOnlyIfTheModelLeftItOut(t *testing.T) {
	const telling = `Invalid Value "1" for decimal(3,3)`
	d := emptyDesk(t)
	d.write("plumb.yaml", d.serveModel(script(say("It failed.\n\n> Task DWD_WEIO_HJ_2025_D failed"), say("> HiveException: **"+telling+"**")), ""))
	d.ask("why did DWD_WEIO_HJ_2025_D fail?", "--demo").is("answered", "It failed.", "**"+telling+"**").by("model")
	equal(t, "answer", d.ask("why did DWD_WEIO_HJ_2025_D fail?", "--demo").Answer, "> HiveException: **"+telling+"**")
}

func TestAModelThatActsOutTheResultIsNotWaitedFor(t *testing.T) {
	acting := callIn("xml", "get_order", orderArguments)
	acting.Text, acting.Hang = acting.Text+"\nUser: <tool_use_result><name>get_order</name><result>{", true
	d := newDesk(t, setup{modelKeys: "protocol: xml", model: byTurn(acting, say("The disk is full."), callIn("xml", "get_log", orderArguments), diagnose)})
	d.ask(stuck, guided...).is("answered", logLine)
	d.shop.got(gotOrder, gotLog)
	for _, message := range d.request(3).Messages {
		lacks(t, message.Content, "The disk is full.")
	}
}
