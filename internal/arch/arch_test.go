package arch

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
)

func TestRowsAgreeWithTheirTables(t *testing.T) {
	for _, p := range Platforms() {
		row := Of(p)
		if row.ID != p || Decoder(p).Platform() != p || row.Tables().Platform != uint8(p) {
			t.Errorf("the row of %v is out of place, or has another's tables", p)
		}
		// An instruction for each value of the scoreboard field, which follows the opcode.
		const syncNop = 0x01
		tokens := 0
		for swsb := range uint64(256) {
			if in := Decoder(p).DecodeWord(decode.Word{syncNop | swsb<<8}); in.Op != decode.Invalid {
				tokens = max(tokens, int(in.SWSB.Token)+1)
			}
		}
		if tokens != row.Tokens {
			t.Errorf("%v encodes %d tokens, and its row says %d", p, tokens, row.Tokens)
		}
	}
}

// outcome is the name of a platform or of other hardware.
func outcome(p decode.Platform, err error) string {
	if other, ok := errors.AsType[Unsupported](err); ok {
		return string(other)
	}
	return p.String()
}

func TestNames(t *testing.T) {
	for want, list := range map[string]string{
		"xehpg": "xehpg,XeHPG,Xe-HPG,dg2,A770,Arc A770,mtl,arl,12p71",
		"xehpc": "xehpc,PVC,12p72,Max 1550",
		"xe2":   "xe2,Xe2,bmg,lnl,B580,2",
		"xe3":   "xe3,ptl,Panther Lake,Arc B390,wcl,nvl-s,3",
		"Xe3P":  "xe3p,cri,nvl-p,XE3P_CRI,NVL",
		"Xe-LP": "tgllp",
	} {
		for name := range strings.SplitSeq(list, ",") {
			if got := outcome(OfName(name)); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
	for name, want := range map[string]string{
		"tgllp": "platform tgllp is Xe-LP, which is not supported; only xehpg, xehpc, xe2 and xe3 can be read",
		"xe22":  `unknown platform "xe22"`,
	} {
		if _, err := ParsePlatform(name); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestDeviceIDs(t *testing.T) {
	for id, want := range map[string]string{
		"0xe20b": "xe2", "0X56A0": "xehpg", "0xbd5": "xehpc", "[8086:0bd5]": "xehpc", "0x64a0": "xe2", "0xb080": "xe3",
		"0x9a49": "platform 0x9a49 is Xe-LP", "0x1234": "0x1234 is no PCI device id that is known", "0xe20b0": "unknown platform", "a730": "unknown platform",
	} {
		p, err := ParsePlatform(id)
		if got := fmt.Sprint(err); err == nil && p.String() != want || err != nil && !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %v and %v, want %s", id, p, err, want)
		}
	}
}

func TestDevices(t *testing.T) {
	for name, want := range map[string]string{
		"Intel(R) Arc(TM) A770 Graphics":    "xehpg",
		"Intel® Arc™ Pro 140T GPU":          "xehpg",
		"Intel(R) Data Center GPU Max 1550": "xehpc",
		"Intel(R) Arc(TM) Pro B60 Graphics": "xe2",
		"Intel(R) Graphics [0xe20b]":        "xe2",
		"Intel(R) Arc(TM) B390 GPU":         "xe3",
		"Intel(R) Arc(TM) Pro B390 GPU":     "xe3",
		"Intel(R) Arc(TM) B370 GPU":         "xe3",
		"Intel(R) Arc(TM) B580 Graphics":    "xe2",
		"Intel(R) Graphics [0xb0a0]":        "xe3",
		"Intel(R) Graphics [0xfd80]":        "xe3",
		"Intel(R) Graphics [0xd741]":        "xe3",
		"Intel(R) Graphics [0xd750]":        "Xe3P",
		"Intel(R) Graphics [0x674c]":        "Xe3P",
		"Intel(R) UHD Graphics 770":         "Xe-LP",
		"Intel(R) UHD Graphics P630":        "Gen9",
		"Intel(R) Arc(TM) Graphics":         "unknown",
	} {
		if got := outcome(OfDevice(name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestFamilies(t *testing.T) {
	for family, want := range map[[2]uint32]string{
		{1272, 0}: "xehpg", {0, 3080}: "xehpc", {1274, 3081}: "xe2", {33, 0}: "Xe-LP", {0, 7680}: "xe3", {1380, 0}: "Xe3P", {0, 0}: "unknown",
		{7, 0}: "unknown hardware (product family 7, core family 0)",
	} {
		if got := outcome(OfFamily(family[0], family[1])); got != want {
			t.Errorf("%v: got %s, want %s", family, got, want)
		}
	}
}
