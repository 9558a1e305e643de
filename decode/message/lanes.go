package message

// IsByLane reports whether an image message works lane by lane: after any header,
// its payloads and its result are rows of one dword for each lane, and what it does
// for one lane depends on no other. Sampling with implicit derivatives does not.
func (m Message) IsByLane() bool {
	if !m.Understood || m.Data != D32 || m.Lanes != m.from.ExecSize {
		return false
	}
	if m.Op != OpSample {
		return m.Space == SpaceTyped && m.Op.isQuad() && (m.AddrBytes == 4 || !m.isLSC())
	}
	const explicitLOD, load, zeroLOD, loadZeroLOD = 0x02, 0x07, 0x18, 0x1A
	function := m.samplerFunction()
	return !samplerModes[m.samplerMode()].halfParameters && (function == explicitLOD || function == load || function == zeroLOD || function == loadZeroLOD)
}
