package reason

// Kind is what a reason says, as a wording in which $name stands for a field.
type Kind struct {
	wording string
	form    form
}

// form is how a reason joins its neighbours in a sentence.
type form uint8

const (
	clause form = iota
	topic       // the reason after it spells it out
	edit        // those of one instruction make one clause
)

// Topics, which the reasons after them spell out.
var (
	NotProved      = Kind{"not proved", topic}
	ArgumentLayout = Kind{"argument layout", topic}
	Container      = Kind{"container", topic}
	DataDiffers    = Kind{"data differs", topic}
)

// Edits of an instruction itself.
var (
	Undecodable       = Kind{"undecodable word", edit}
	Operation         = Kind{"$before -> $after", edit}
	RetypedCopy       = Kind{"copies its bits as $after", edit}
	ForeignBits       = Kind{"bits that another platform reads", edit}
	Field             = Kind{"$subject $before -> $after", edit}
	ExecSize          = Kind{"$before -> $after channels", edit}
	FirstChannel      = Kind{"other channels", edit}
	PredicateInverted = Kind{"predicate inverted", edit}
	PredicateControl  = Kind{"predicate combines its flags otherwise", edit}
	OptionAdded       = Kind{"$subject added", edit}
	OptionRemoved     = Kind{"$subject removed", edit}
	ModifierAdded     = Kind{"$subject of $operand added", edit}
	ModifierRemoved   = Kind{"$subject of $operand removed", edit}
	NowConstant       = Kind{"$operand is now a constant", edit}
	NoLongerConstant  = Kind{"$operand is no longer a constant", edit}
	Type              = Kind{"$operand $before -> $after", edit}
	Region            = Kind{"$operand has another region", edit}
	NowNull           = Kind{"$operand is now null", edit}
	NoLongerNull      = Kind{"$operand is no longer null", edit}
	RegisterFile      = Kind{"$operand is another kind of register", edit}
	DescriptorBits    = Kind{"other descriptor bits", edit}
	NoSuchOperand     = Kind{"but the kernel has no such operand", edit}
	IdleDenormals     = Kind{"it is for denormals of types that the kernel has no operand of", edit}
	ControlBit        = Kind{"$subject", edit}
)

// Effects and control flow.
var (
	EffectAdded    = Kind{"$subject added", clause}
	EffectRemoved  = Kind{"$subject removed", clause}
	MovedBefore    = Kind{"moved before $other", clause}
	MovedAfter     = Kind{"moved after $other", clause}
	MovedOutOfLoop = Kind{"moved out of a loop", clause}
	MovedIntoLoop  = Kind{"moved into a loop", clause}
	MovedToBlock   = Kind{"moved to another block", clause}
	Target         = Kind{"now goes to $pc", clause}
	TargetAtEnd    = Kind{"now goes to the end of the code", clause}
	JumpTable      = Kind{"the entries of its jump table lie at other distances", clause}
)

// Definitions and uses.
var (
	NewDefinition  = Kind{"$operand now comes from $other", clause}
	LostDefinition = Kind{"$operand no longer comes from $other of the old kernel", clause}
	OtherBytes     = Kind{"$operand now reads other bytes of $other", clause}
	NowInput       = Kind{"$operand is now an input of the kernel", clause}
	NowUnwritten   = Kind{"$operand now reads a register that nothing writes", clause}
	NoLongerInput  = Kind{"$operand is no longer an input of the kernel", clause}
	OtherInput     = Kind{"$operand is another input of the kernel", clause}
	UndefinedUses  = Kind{"$operand and $count later operands may be read unwritten, and then hold other leftovers", clause}
	UseLost        = Kind{"its result no longer goes to $operand of $other", clause}
	UseGained      = Kind{"its result now goes to $operand of $other", clause}
	UseShifted     = Kind{"$operand of $other now reads other bytes of its result", clause}
	UsesLost       = Kind{"its result no longer goes to $count operands, first $operand of $other", clause}
	UsesGained     = Kind{"its result now goes to $count more operands, first $operand of $other", clause}
	UsesShifted    = Kind{"$count operands now read other bytes of its result, first $operand of $other", clause}
)

// Waits. The subject is the kind of hazard.
var (
	NeedsToken     = Kind{"$subject hazard on $bytes: needs $token for $other", clause}
	NeedsOtherWait = Kind{"$subject hazard on $bytes: needs $after for $other", clause}
	Exposes        = Kind{"$subject hazard on $bytes: $other now needs $token", clause}
	HazardMended   = Kind{"$subject hazard mended: now waits for $other", clause}
	HazardsMended  = Kind{"$subject hazard mended (and $count more): now waits for $other", clause}
	OldMayNotWait  = Kind{"the old kernel may not wait for $other ($subject)", clause}
	NewMayNotWait  = Kind{"the new kernel may not wait for $other ($subject)", clause}
	WaitsOtherwise = Kind{"neither kernel is sure to wait for $other, and they do not wait alike ($subject)", clause}
	NowWaits       = Kind{"now waits for $other", clause}
	NoLongerWaits  = Kind{"no longer waits for $other", clause}
)

// What lies outside the instructions.
var (
	Setting           = Kind{"$subject $before -> $after", clause}
	MoreSettings      = Kind{"and $count more", clause}
	NowLargeGRF       = Kind{"now needs more than 128 registers", clause}
	NoLongerLargeGRF  = Kind{"no longer needs more than 128 registers", clause}
	ResourcesUnstated = Kind{"only one of the two binaries describes the kernel's resources", clause}
	Excerpt           = Kind{"not proved: these lines are only a part of a kernel, and the rest may use their registers and waits", clause}
	Callees           = Kind{"the functions that it may call changed; they are in $subject", clause}
)

// Checks that failed for no cause above.
var (
	RegistersMatter  = Kind{"it matters which registers its operands are in", clause}
	OtherFlow        = Kind{"control flow or its layout differs", clause}
	UnknownFlow      = Kind{"$subject", clause}
	OtherOrder       = Kind{"effects come in another order", clause}
	OtherOrigin      = Kind{"some bytes of $operand may have another origin", clause}
	OtherAddress     = Kind{"$operand is a return address that is used as data, or one that no call left", clause}
	BeyondLimits     = Kind{"the $subject kernel uses $bytes, and so $token", clause}
	OutOfWork        = Kind{"the bound on work was reached", clause}
	OutOfWorkOnWaits = Kind{"the bound on work was reached while following waits", clause}
)
