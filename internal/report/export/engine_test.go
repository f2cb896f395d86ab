package export

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/internal/testrun"
)

var awkwardNames = []string{
	"a'b", `a\`, "${x}", "a.*", "a|b", "!a", " a ", "a\nb", `\u000a`, "*/ x /*", "-F", "a=1", "a:b", `a"b`, "a #b", "größe (😀)",
}

func TestASelectorMatchesJustItsName(t *testing.T) {
	staysInItsString := regexp.MustCompile(`^([\w:]|\\\\x\{[0-9a-f]+\})+$`)
	for _, name := range awkwardNames {
		selector := selectorOf(name)
		if !staysInItsString.MatchString(selector) {
			t.Errorf("%q gives %q", name, selector)
		}
		pattern := regexp.MustCompile("^(?:" + strings.ReplaceAll(selector, `\\`, `\`) + ")$")
		for _, other := range append(awkwardNames, "a", "b", "ab") {
			if pattern.MatchString(other) != (other == name) {
				t.Errorf("the selector of %q is wrong about %q", name, other)
			}
		}
	}
}

func TestAProfileHoldsOnlyPlainNames(t *testing.T) {
	for _, name := range awkwardNames {
		if Snakemake.CanName(name) {
			t.Errorf("%q is taken for a plain name", name)
		}
	}
	for _, name := range []string{"bwa_mem2", "größe", "no", "_x"} {
		if !Snakemake.CanName(name) {
			t.Errorf("%q is refused", name)
		}
	}
}

// The name of a resource and the unit of time come from the input too.
func TestTextFromTheInputStaysInItsComment(t *testing.T) {
	for _, name := range awkwardNames {
		run := testrun.Serial(t, "a")
		run.Unit = name
		advice := &requests.Advice{Limits: []requests.Amount{{Resource: name, Units: 1}}}
		var profile, config strings.Builder
		if SnakemakeProfile(&profile, run, advice) != nil || NextflowConfig(&config, run, advice) != nil {
			t.Fatal("writing failed")
		}
		if !regexp.MustCompile(`^(# [^\\\n]*\n)+\{\}\n$`).MatchString(profile.String()) {
			t.Errorf("%q gives\n%s", name, &profile)
		}
		if !regexp.MustCompile(`^(// [^\\\n]*\n)+process \{\n\}\n$`).MatchString(config.String()) {
			t.Errorf("%q gives\n%s", name, &config)
		}
	}
}
