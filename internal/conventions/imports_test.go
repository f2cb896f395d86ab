package conventions

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/pathtune/pathtune/"

// documentedPackages returns those in the first column of the architecture's tables, in order.
func documentedPackages(t *testing.T) []string {
	t.Helper()
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## Packages\n")
	section, _, _ = strings.Cut(section, "\n## ")

	firstCell := regexp.MustCompile(`(?m)^\| ([^|]+) \|`)
	quoted := regexp.MustCompile("`([^`]+)`")
	var packages []string
	for _, cell := range firstCell.FindAllStringSubmatch(section, -1) {
		for _, name := range quoted.FindAllStringSubmatch(cell[1], -1) {
			packages = append(packages, name[1])
		}
	}
	return packages
}

// ownImports returns the packages of this module that a file imports.
func (f sourceFile) ownImports() []string {
	var packages []string
	for _, spec := range f.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if folder, isOwn := strings.CutPrefix(path, module); isOwn {
			packages = append(packages, folder)
		}
	}
	return packages
}

func TestTheArchitectureListsEveryPackageOnce(t *testing.T) {
	var folders []string
	for _, file := range moduleFiles(t) {
		folders = append(folders, file.folder())
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)

	documented := documentedPackages(t)
	for _, folder := range folders {
		if !slices.Contains(documented, folder) {
			t.Errorf("docs/architecture.md lacks %s", folder)
		}
	}
	for i, folder := range documented {
		if !slices.Contains(folders, folder) || slices.Index(documented, folder) != i {
			t.Errorf("docs/architecture.md lists %s twice, or it does not exist", folder)
		}
	}
}

func TestImportsGoOneWay(t *testing.T) {
	documented := documentedPackages(t)
	for _, file := range moduleFiles(t) {
		for _, imported := range file.ownImports() {
			if !file.isTest() && slices.Index(documented, imported) <= slices.Index(documented, file.folder()) {
				t.Errorf("%s imports %s, which does not come after it in docs/architecture.md", file.path, imported)
			}
		}
	}
}

func TestOnlyDeprecatedExportsUseTheFrozenPackages(t *testing.T) {
	for _, file := range moduleFiles(t) {
		for _, imported := range file.ownImports() {
			isFrozen := imported == "internal/dispatch" || imported == "internal/flat"
			if isFrozen && !strings.Contains(file.path, "/deprecated") {
				t.Errorf("%s imports %s", file.path, imported)
			}
		}
	}
}
