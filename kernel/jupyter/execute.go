package jupyter

import (
	"context"
	"time"

	"github.com/fnnlab/fnnlab/kernel/cell"
)

// "Run All" sends its cells one after another, and the first can fail before
// the last has arrived. So a failure is reported once no cell has come for
// abortQuiet. A client that waits for the report never has a cell aborted.
const (
	abortQuiet   = 50 * time.Millisecond
	abortMaxWait = 2 * time.Second
)

func (k *Kernel) execute(ctx context.Context, r *request) (object, error) {
	if r.aborted {
		return object{"status": "aborted"}, nil // given a count, JupyterLab would show the cell as run
	}
	params := struct {
		Code         string
		Silent       bool
		StoreHistory bool `json:"store_history"`
		StopOnError  bool `json:"stop_on_error"`
		AllowStdin   bool `json:"allow_stdin"`
	}{StoreHistory: true, StopOnError: true}
	if err := r.decode(&params); err != nil {
		return nil, err
	}
	run := cell.Request{Code: params.Code} // a cell outside the history has no number
	out := &output{kernel: k, request: r, silent: params.Silent, allowsInput: params.AllowStdin}
	if params.StoreHistory && !params.Silent {
		out.entry = k.history.add(params.Code)
		run.Count = k.history.count()
	}
	out.count = k.history.count()
	if params.Silent {
		k.announce(r)
	} else {
		k.announce(r, k.broadcast(r.header, "execute_input", object{"code": params.Code, "execution_count": out.count}, nil))
	}

	err := k.run(ctx, run, out)
	if err == nil {
		return object{"status": "ok", "execution_count": out.count, "payload": []object{}, "user_expressions": object{}}, nil
	}
	content := errorContent(err)
	out.publish("error", content)
	if params.StopOnError && !params.Silent {
		k.abortWaiting(r)
	}
	content["status"], content["execution_count"] = "error", out.count
	return content, nil
}

func (k *Kernel) run(ctx context.Context, run cell.Request, out cell.Output) (err error) {
	defer k.survive(&err)
	return k.engine.Execute(ctx, run, out)
}

// abortWaiting marks the cells that were sent after the one that failed.
func (k *Kernel) abortWaiting(failed *request) {
	last, deadline := failed.arrived, time.Now().Add(abortMaxWait)
	for time.Now().Before(deadline) {
		select {
		case r := <-k.shell:
			if r.aborted = r.kind == "execute_request"; r.aborted {
				last = r.arrived
			}
			k.overtaken = append(k.overtaken, r)
		case <-time.After(time.Until(last.Add(abortQuiet))):
			if len(k.shell) == 0 {
				return
			}
		}
	}
}

// output publishes what one cell shows.
type output struct {
	kernel      *Kernel
	request     *request
	count       int
	silent      bool
	allowsInput bool
	entry       *entry // nil outside the history
}

func (o *output) publish(kind string, content object) {
	if !o.silent {
		o.kernel.publish(o.request.header, kind, content)
	}
}

func (o *output) Stream(name cell.StreamName, text string) {
	o.publish("stream", object{"name": name, "text": text})
}

func (o *output) Display(d cell.Display) {
	kind, content := "display_data", bundle(d)
	if d.Update {
		kind = "update_display_data"
	}
	o.publish(kind, content)
}

func (o *output) Result(d cell.Display) {
	if text, ok := d.Data["text/plain"].(string); ok && o.entry != nil {
		o.entry.result = &text
	}
	content := bundle(d)
	content["execution_count"] = o.count
	o.publish("execute_result", content)
}

func bundle(d cell.Display) object {
	content := object{"data": d.Data, "metadata": object{}}
	if d.Data == nil {
		content["data"] = object{}
	}
	if d.ID != "" || d.Update {
		content["transient"] = object{"display_id": d.ID}
	}
	return content
}
