package pipeline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
)

// Half comes off. After z's 4, the tasks a and b take 10 side by side. So z is the best of one, and no part of the best of two.
func TestDataListsEachChoiceInFull(t *testing.T) {
	const table = "id,type,duration,depends_on\nz,z,4,\na,=a,10,z\nb,\"b \"\"types\"\": [\",10,z\n"
	request := &Curve{Rules: Rules{Options: advisor.Options{MaxImprovement: 0.5}}, TimeLimit: advising().TimeLimit}
	text, err := runRequest(t, request, callOn(t, table))
	var got struct {
		Rungs []struct {
			Predicted float64
			Types     []string
		}
	}
	if err != nil || json.Unmarshal([]byte(text), &got) != nil {
		t.Fatalf("got %v and %s", err, text)
	}
	if want := `[{12 [z]} {9 [=a b "types": []} {7 [=a b "types": [ z]}]`; fmt.Sprint(got.Rungs) != want {
		t.Errorf("got %v, want %s", got.Rungs, want)
	}

	var out bytes.Buffer
	call := callOn(t, table)
	call.Format = report.CSV
	call.Stdout = &out
	call.Stderr = &out
	const lastRow = `3,7,0.5,true,"'=a; b ""types"": [; z"` + "\n"
	if err := request.Run(t.Context(), call); err != nil || !bytes.HasSuffix(out.Bytes(), []byte(lastRow)) {
		t.Errorf("got %v and %s", err, &out)
	}
}
