package resident

import "testing"

var variable = []byte("as in the file")

func TestReleaseKeepsVariables(t *testing.T) {
	variable[0] = 'A'
	Release()
	if string(variable) != "As in the file" {
		t.Errorf("a variable became %q", variable)
	}
}

func TestWrittenPagesMarkAMapping(t *testing.T) {
	all := parseMappings(`00400000-01b09000 r-xp 00000000 fe:00 109 /opt/my tools/fnnlab (deleted)
Anonymous:             0 kB
VmFlags: rd ex mr mw me
01b09000-0337d000 r--p 01709000 fe:00 109 /opt/my tools/fnnlab (deleted)
Anonymous:            12 kB
0337d000-0337e000 r--p 01709000 fe:00 109 /opt/my tools/fnnlab (deleted)
Swap:                  4 kB
`)
	first := mapping{0x400000, 0x1b09000, "r-xp", "/opt/my tools/fnnlab (deleted)", false}
	if len(all) != 3 || all[0] != first || !all[1].changed || !all[2].changed {
		t.Errorf("got %+v", all)
	}
}
