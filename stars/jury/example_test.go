package jury_test

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/stars/jury"
)

// A question is written from a template, which needs no project. Convene puts it to the panel.
func Example() {
	template, err := jury.NewQuestion(context.Background(), nil, jury.NewQuestionRequest{Labels: []string{"q1,q2"}})
	if err != nil {
		panic(err)
	}
	fmt.Println(template.Labels)
	// Output: [Q1 Q2]
}
