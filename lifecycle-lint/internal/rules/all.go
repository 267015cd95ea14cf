package rules

// All lists the rules by id.
var All = []*Rule{
	&Unreadable,
	&noExit,
	&noDefaultArm,
	&endlessLoop,
	&missingSuppression,
	&noTimeWindow,
	&journeyPressure,
	&quietHours,
	&noHoldout,
	&successMetric,
	&noCooldown,
	&audienceOverlap,
	&portfolioPressure,
	&unknownKey,
	&invalidValue,
	&deadStep,
	&wrongDelay,
	&noPurchaseCheck,
	&brokenFilters,
	&shortCooldown,
	&placeholderText,
	&triggerCycle,
	&badSendTime,
	&neverSent,
}
