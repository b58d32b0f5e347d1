package jev

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/star"
)

// A Report is what was sent to Jev, and all that it answered.
type Report struct {
	// Host is where the star and the evidence went.
	Host string `json:"host"`
	// LeftOut says what did not fit the size limit.
	LeftOut string `json:"leftOut,omitempty"`
	// Answer is null if there was none that could be read.
	Answer *Answer `json:"answer"`
}

// An Answer is Jev's reply to the one request.
type Answer struct {
	// Probability is that of the whole star being met.
	Probability float64 `json:"probability"`
	Threshold   float64 `json:"threshold"`
	// Progress runs from 0 to 3, and Level names the step nearest to it.
	Progress float64 `json:"progress"`
	Level    string  `json:"level"`
	// Confidence is Jev's in Progress, and WeakestConfidence in Weakest. Each is null if it gave none.
	Confidence *float64 `json:"confidence"`
	// Weakest is the number of the requirement that it chose, or 0 for none.
	Weakest           int      `json:"weakest"`
	WeakestConfidence *float64 `json:"weakestConfidence"`
	Requirements      []Odds   `json:"requirements"`
	// Disagreement is set if it said yes to the requirement that it chose as weakest.
	Disagreement string `json:"disagreement,omitempty"`
	Model        string `json:"model"`
	InputTokens  int    `json:"inputTokens"`
	OutputTokens int    `json:"outputTokens"`
}

// Odds is the probability that one requirement holds.
type Odds struct {
	Number      int     `json:"number"`
	Probability float64 `json:"probability"`
}

// yes needs better than even odds: a coin toss shows nothing.
func (o Odds) yes() bool { return o.Probability > 0.5 }

// Judge asks about the requirements that d leaves open. The report is nil if
// nothing was sent, and otherwise is returned even with an error.
func (c *Client) Judge(ctx context.Context, s star.Star, d star.Dossier) (star.Opinion, *Report, error) {
	if c.key == "" {
		return star.Opinion{}, nil, errors.New("TYPESAFE_API_KEY is set neither in the environment nor in ~/.hermes/.env")
	}
	open := d.Open()
	req := c.request(s, open)
	leftOut, err := req.fill(d)
	if err != nil {
		return star.Opinion{}, nil, err
	}
	body, _ := event.Marshal(req) // Text always encodes.
	report := &Report{Host: c.endpoint.Host, LeftOut: leftOut}
	body, err = c.post(ctx, body)
	if err != nil {
		return star.Opinion{}, report, err
	}
	answer, err := c.read(body, open)
	if err != nil {
		return star.Opinion{}, report, fmt.Errorf("its answer is malformed: %s", c.clean(err.Error()))
	}
	report.Answer = &answer
	return answer.opinion(), report, nil
}

type response struct {
	Model string `json:"model"`
	Usage struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	} `json:"usage"`
	Answers map[string]struct {
		Noul       *float64 `json:"noul"`
		Score      *float64 `json:"score"`
		Choice     string   `json:"choice"`
		Confidence *float64 `json:"confidence"`
	} `json:"answers"`
}

// read takes a response only if it answers every question within range.
func (c *Client) read(body []byte, open []star.Standing) (Answer, error) {
	var res response
	if err := json.Unmarshal(body, &res); err != nil {
		return Answer{}, err
	}
	var err error
	number := func(name string, value *float64, most int) float64 {
		if value == nil || *value < 0 || *value > float64(most) {
			err = cmp.Or(err, fmt.Errorf("%q has no number from 0 to %d", name, most))
			return 0
		}
		return *value
	}
	progress, weakest := res.Answers[askProgress], res.Answers[askWeakest]
	a := Answer{
		Probability: number(askMet, res.Answers[askMet].Noul, 1), Threshold: c.threshold,
		Progress: number(askProgress, progress.Score, len(levels)-1), Confidence: progress.Confidence, WeakestConfidence: weakest.Confidence,
		Model: c.clean(res.Model), InputTokens: res.Usage.Input, OutputTokens: res.Usage.Output,
	}
	a.Level = levels[int(math.Round(a.Progress))]
	for _, r := range open {
		odds := Odds{r.Number, number(nameOf(r), res.Answers[nameOf(r)].Noul, 1)}
		a.Requirements = append(a.Requirements, odds)
		if weakest.Choice != nameOf(r) {
			continue
		}
		a.Weakest = r.Number
		if odds.yes() {
			a.Disagreement = fmt.Sprintf("Jev disagrees with itself: it chose requirement %d as the weakest, and also said yes to it. "+
				"Take neither as fact.", r.Number)
		}
	}
	if a.Weakest == 0 && weakest.Choice != noneWeakest {
		err = cmp.Or(err, fmt.Errorf("%q is none of the choices", askWeakest))
	}
	return a, err
}

func (a Answer) opinion() star.Opinion {
	o := star.Opinion{Met: a.Probability >= a.Threshold, Remark: a.Disagreement, Statuses: map[int]star.Status{}}
	o.Summary = fmt.Sprintf("Jev gave probability %v against a threshold of %v", Rounded(a.Probability), a.Threshold)
	refused := 0
	for _, r := range a.Requirements {
		switch {
		case !r.yes():
			o.Met, o.Statuses[r.Number] = false, star.Unproven
			refused++
		case r.Number == a.Weakest:
			o.Statuses[r.Number] = star.Disputed
		default:
			o.Statuses[r.Number] = star.Holds
		}
	}
	if refused > 0 {
		o.Summary += fmt.Sprintf(", and said no to %d of %d", refused, len(a.Requirements))
	}
	// Its choice stands unless its own answers contradict it.
	o.Weakest = a.Weakest
	if o.Statuses[a.Weakest] != star.Unproven {
		o.Weakest = slices.MinFunc(a.Requirements, func(x, y Odds) int { return cmp.Compare(x.Probability, y.Probability) }).Number
	}
	return o
}

// Rounded cuts a probability to three places. It rounds down, so that one just
// under the threshold never reads as reaching it.
func Rounded(p float64) float64 { return math.Floor(p*1000+1e-9) / 1000 }
