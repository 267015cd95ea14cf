package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// Client talks to one endpoint. It is safe for concurrent use.
type Client struct {
	api         *openai.Client
	transport   *transport
	model       string
	isOpenAI    bool
	prices      map[string]price
	budget      *Budget
	unsupported unsupported
}

// New checks the configuration. It opens no connection.
func New(config Config) (*Client, error) {
	base := strings.TrimRight(cmp.Or(config.BaseURL, defaultBaseURL), "/")
	address, err := url.Parse(base)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, errors.New("the model's base URL (OPENAI_BASE_URL) must look like https://host/v1")
	}
	if base == defaultBaseURL && config.APIKey == "" {
		return nil, errors.New("no model endpoint is set: set OPENAI_API_KEY, and OPENAI_BASE_URL for a provider other than OpenAI")
	}
	prices, err := parsePrices(config.Prices)
	if err != nil {
		return nil, err
	}
	client := &Client{
		transport: newTransport(config),
		model:     config.Model,
		isOpenAI:  base == defaultBaseURL || strings.HasSuffix(address.Hostname(), ".openai.azure.com"),
		prices:    prices,
		budget:    cmp.Or(config.Budget, &Budget{}),
	}
	settings := openai.DefaultConfig(config.APIKey)
	settings.BaseURL, settings.HTTPClient = base, client.transport
	client.api = openai.NewClientWithConfig(settings)
	return client, nil
}

// Model returns the model used by requests that name none.
func (c *Client) Model() string { return c.model }

// Spent returns what the client's budget has counted.
func (c *Client) Spent() Usage { return c.budget.Spent() }

// Chat asks for one answer. With ErrRefusal, ErrTruncated or ErrEmpty the reply
// still carries the usage, since such calls are billed, but no message.
func (c *Client) Chat(ctx context.Context, request Request) (reply Reply, err error) {
	request.Model = cmp.Or(request.Model, c.model)
	if request.Model == "" {
		return Reply{}, &Error{Kind: ErrNotFound, Detail: "no model is named; pass --model or set LIFECYCLE_MODEL"}
	}
	if c.budget.Ledger != nil { // a call with no limit could cost more than was booked
		request.Params.MaxTokens = cmp.Or(request.Params.MaxTokens, answerLimit(request.Model))
	}
	end, err := c.budget.begin(ctx, c.most(request.Model, request.size(), request.Params.MaxTokens))
	if err != nil {
		return Reply{}, err
	}
	defer func() { end(reply.Usage) }()

	for {
		sent, without := c.unsupported.remove(request)
		if reply, err = c.chat(ctx, sent); !c.unsupported.learn(sent, err) {
			reply.Without = without
			return reply, err
		}
	}
}

func (c *Client) chat(ctx context.Context, request Request) (Reply, error) {
	call := &exchange{patch: request.restoreDropped}
	response, err := c.api.CreateChatCompletion(call.in(ctx), request.wire(c.isOpenAI))
	if err != nil {
		return Reply{}, c.explain(ctx, call, err)
	}
	reply := Reply{Model: response.Model, Latency: call.latency}
	message, err := readAnswer(response, call.extras)
	reply.Usage = c.usage(request.Model, response.Usage, call, request.size(), message.size())
	if err != nil {
		return reply, c.explain(ctx, call, err)
	}
	reply.Message = message
	return reply, nil
}

// Embed returns one vector per text, in order, from the client's model.
func (c *Client) Embed(ctx context.Context, texts []string) (vectors [][]float32, usage Usage, err error) {
	if len(texts) == 0 {
		return nil, Usage{}, nil
	}
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	end, err := c.budget.begin(ctx, c.most(c.model, size, 0))
	if err != nil {
		return nil, Usage{}, err
	}
	defer func() { end(usage) }()

	call := &exchange{}
	response, err := c.api.CreateEmbeddings(call.in(ctx), openai.EmbeddingRequest{Input: texts, Model: openai.EmbeddingModel(c.model)})
	if err != nil {
		return nil, Usage{}, c.explain(ctx, call, err)
	}
	usage = c.usage(c.model, response.Usage, call, size, 0)
	vectors, err = placeVectors(response.Data, len(texts))
	return vectors, usage, err
}

func placeVectors(data []openai.Embedding, want int) ([][]float32, error) {
	if len(data) != want {
		return nil, &Error{Kind: ErrEmpty, Detail: fmt.Sprintf("%d vectors for %d texts", len(data), want)}
	}
	vectors := make([][]float32, want)
	// Gemini gives no index, and keeps the order.
	indexed := slices.ContainsFunc(data, func(item openai.Embedding) bool { return item.Index != 0 })
	for i, item := range data {
		if !indexed {
			item.Index = i
		}
		if item.Index < 0 || item.Index >= want || vectors[item.Index] != nil {
			return nil, &Error{Kind: ErrEmpty, Detail: fmt.Sprintf("vector index %d is repeated or out of range", item.Index)}
		}
		if len(item.Embedding) == 0 || len(item.Embedding) != len(data[0].Embedding) {
			return nil, &Error{Kind: ErrEmpty, Detail: "the vectors are empty or differ in length"}
		}
		vectors[item.Index] = item.Embedding
	}
	return vectors, nil
}

const (
	bytesPerToken = 3
	// framingTokens covers what a provider adds around the messages and tools.
	framingTokens = 1000
)

// answerLimit is ample for a chat reply or a verdict. Reasoning counts against it.
func answerLimit(model string) int {
	if isReasoning(model) {
		return 16_384
	}
	return 4096
}

// most prices the largest that a call can be: no token is shorter than a byte.
func (c *Client) most(model string, sent, answerTokens int) Usage {
	return c.usage(model, openai.Usage{PromptTokens: sent + framingTokens, CompletionTokens: answerTokens}, &exchange{}, 0, 0)
}

// usage prices a call. Absent counts are unknown, not free, so they are
// estimated from the bytes sent and received, on the high side.
func (c *Client) usage(model string, counted openai.Usage, call *exchange, sent, received int) Usage {
	// Some endpoints count reasoning in the total only.
	u := Usage{Input: counted.PromptTokens, Output: max(counted.CompletionTokens, counted.TotalTokens-counted.PromptTokens)}
	if u.Tokens() == 0 {
		u = Usage{Input: sent/bytesPerToken + 1, Output: received / bytesPerToken, Estimated: true}
	}
	if reported := call.extras.Usage.Cost; reported != nil {
		u.Cost = *reported
	} else if p, ok := c.prices[model]; ok {
		u.Cost = (float64(u.Input)*p.input + float64(u.Output)*p.output) / 1e6
	} else {
		u.Unpriced = true
	}
	return u
}

// explain turns any failure into the context's error or an *Error with no key in it.
func (c *Client) explain(ctx context.Context, call *exchange, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failure, ok := errors.AsType[*Error](err)
	switch {
	case ok:
	case call.answered:
		failure = &Error{Kind: ErrEmpty, Detail: "the reply is not that of an OpenAI-compatible API; check the base URL: " + err.Error()}
	default:
		failure = &Error{Kind: ErrRejected, Detail: err.Error()}
	}
	return &Error{Kind: failure.Kind, Status: failure.Status, Detail: c.transport.printable(failure.Detail)}
}
