// A stand-in for a game, which does what test_clients.py orders through files.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using Playprint;

static class Game
{
    static Client client;
    static Thread gameThread;

    static void Main()
    {
        gameThread = Thread.CurrentThread;
        gameThread.CurrentCulture = new CultureInfo("de-DE"); // Writes 1,5 for 1.5.
        for (int next = 0; ; Thread.Sleep(5))
        {
            while (File.Exists($"{next}.json")) Obey(Json.Parse(File.ReadAllText($"{next++}.json")));
            client?.Poll();
        }
    }

    static void Tell(Fields happening)
    {
        if (Thread.CurrentThread != gameThread) Environment.Exit(1);
        File.AppendAllText("events.jsonl", Json.Write(happening) + "\n");
    }

    static Fields FieldsOf(Json json)
    {
        var fields = new Fields();
        foreach (var member in json.Members) fields[member.Key] = member.Value;
        return fields;
    }

    static List<double[]> Drawn(Json points)
    {
        var stroke = new Stroke();
        foreach (Json point in points.Items) stroke.Add(point[1].Number, point[2].Number, point[0].Number);
        return stroke.Points;
    }

    static void Obey(Json order)
    {
        string model = order["model"].Text;
        Fields args = FieldsOf(order["args"]);
        Action<Reply> done = reply => Tell(new Fields
        {
            ["order"] = order["number"], ["result"] = reply.Result, ["error"] = reply.Error, ["status"] = reply.Status,
        });
        switch (order["verb"].Text)
        {
            case "open":
                client = new Client(order["url"].Text, order["token"].Text);
                client.OutboxLimit = (int)order["limit"].Number;
                client.TimeoutSeconds = order["timeout"].Number;
                client.StatusChanged += (up, reason) => Tell(new Fields { ["connected"] = up, ["reason"] = reason });
                client.Warned += (call, warning) => Tell(new Fields { ["call"] = call, ["warning"] = warning });
                if (!order["unit"].IsNull) client.TimeUnit = order["unit"];
                break;
            case "set_token": client.SetToken(order["token"].Text); break;
            case "act_many": client.ActMany(order["args"]["bots"].Items.Select(FieldsOf), done); break;
            case "close": client.Dispose(); break;
            case "call": client.Call(order["name"].Text, model, args, done); break;
            case "predict": client.Predict(model, args, done); break;
            case "learn": client.Learn(model, args, done); break;
            case "record": client.Record(model, args, done); break;
            case "draw":
                args["points"] = Drawn(order["args"]["points"]);
                client.Learn(model, args, done);
                break;
            case "identify_copy":
                var strokes = new[] { Drawn(order["args"]["points"]).ToArray() };
                client.Call("identify", model, new Fields { ["strokes"] = strokes }, done);
                break;
            case "learn_as_number":
                args["player"] = ulong.Parse(order["args"]["player"].Text);
                client.Learn(model, args, done);
                break;
            case "predict_from_nan":
                var start = new[] { float.NaN, float.PositiveInfinity };
                client.Predict(model, new Fields { ["start"] = start, ["goal"] = new[] { 1, 1 } }, done);
                break;
        }
    }
}
