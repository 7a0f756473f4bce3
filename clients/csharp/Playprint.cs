// A client for `playprint serve`, for Unity and .NET. See docs/clients.md and docs/routes.md.

using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net.WebSockets;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Playprint
{
    /// <summary>Values by name: a call's arguments, a table's row, a bot's state.</summary>
    public sealed class Fields : Dictionary<string, object> { }

    /// <summary>Collects the points of one stroke, as [t, x, y] with t in seconds from 0.</summary>
    public sealed class Stroke
    {
        // Each point that a Stroke made, so that a copy or a part of Points is known too.
        static readonly ConditionalWeakTable<object, object> Made = new ConditionalWeakTable<object, object>();

        public readonly List<double[]> Points = new List<double[]>();
        double began;

        /// <summary>t is in seconds. A point that is no later than the last is left out.</summary>
        public void Add(double x, double y, double t)
        {
            if (Points.Count == 0) began = t;
            else if (t - began <= Points[Points.Count - 1][0]) return;
            var point = new[] { t - began, x, y };
            Made.Add(point, null);
            Points.Add(point);
        }

        internal static bool HasMade(object point) => point != null && Made.TryGetValue(point, out object _);
    }

    /// <summary>
    /// A Stroke is in seconds. Other times are in the call's unit, the client's, or else the model's.
    /// </summary>
    static class TimeUnits
    {
        // These calls take time_unit if they have one of these arguments. Those of decisions have none.
        static readonly string[] TimedCalls = "learn strokes predict paths identify record infer segment observe".Split(' ');
        static readonly string[] TimedArguments = { "points", "strokes", "start", "rows", "t" };

        public static Fields Stated(string call, Fields args, object unit)
        {
            Fields copy = Copy(args);
            bool drawn = false, timed = false;
            if (call == "act_many" && Has(args, "bots"))
                copy["bots"] = Map(args["bots"], bot => bot is IDictionary ? Stating(Copy((IDictionary)bot), unit) : bot);
            // A decision model's ghost acts too, but has no time, and refuses a unit.
            else if (call == "act") timed = Has(args, "state") && Has(args["state"], "t");
            else if (TimedCalls.Contains(call))
            {
                Func<object, object> note = point =>
                {
                    drawn |= Stroke.HasMade(point);
                    return point;
                };
                if (Has(args, "points")) copy["points"] = Map(args["points"], note);
                if (Has(args, "strokes")) copy["strokes"] = Map(args["strokes"], points => Map(points, note));
                timed = TimedArguments.Any(args.ContainsKey);
            }
            if (drawn) copy["time_unit"] = "s";
            return timed ? Stating(copy, unit) : copy;
        }

        static Fields Stating(Fields args, object unit)
        {
            if (unit != null && !args.ContainsKey("time_unit")) args["time_unit"] = unit;
            return args;
        }

        static bool Has(object fields, string name)
            => fields is Json ? !((Json)fields)[name].IsNull : (fields as IDictionary)?.Contains(name) == true;

        static Fields Copy(IDictionary fields)
        {
            var copy = new Fields();
            foreach (DictionaryEntry field in fields) copy[field.Key.ToString()] = field.Value;
            return copy;
        }

        // A sequence is kept as a list, since it may not bear being read twice.
        static object Map(object items, Func<object, object> change)
        {
            bool sequence = items is IEnumerable && !(items is string || items is IDictionary);
            return sequence ? ((IEnumerable)items).Cast<object>().Select(change).ToList() : items;
        }
    }

    /// <summary>How a call ended.</summary>
    public sealed class Reply
    {
        public string Call { get; internal set; }
        public Json Result { get; internal set; } = Json.Null;

        /// <summary>What went wrong, or null.</summary>
        public string Error { get; internal set; }

        /// <summary>The HTTP status, or 0 if no answer came.</summary>
        public int Status { get; internal set; }

        public bool Ok => Error == null;

        /// <summary>What the server left out, repaired or doubts.</summary>
        public IReadOnlyList<string> Warnings => Result["warnings"].Items.Select(each => each.Text).ToList();
    }

    /// <summary>
    /// One WebSocket to the server, which is opened again whenever it breaks. Use it from one
    /// thread, and call Poll each frame: callbacks and events run there and nowhere else.
    /// </summary>
    public sealed class Client : IDisposable
    {
        const double FirstRetrySeconds = 0.25, LongestRetrySeconds = 4;
        const int MessageBytes = 1000000; // The server hangs up on a larger message.
        const int NoAnswer = 0, Success = 200, Expired = 401, TooLarge = 413, TooFast = 429, Busy = 503;
        const string PlayersToken = @"^eyJ[^.]*\.[^.]+\.[^.]+$"; // A JWT.

        sealed class Pending
        {
            public string Id, Name;
            public byte[] Message;
            public Action<Reply> Done;
            public bool Kept, Sent;
        }

        readonly Uri address;
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly List<Pending> calls = new List<Pending>(); // Unanswered, oldest first.
        readonly Queue<Action> callbacks = new Queue<Action>();
        Connection connection;
        bool? connected;
        bool closed;
        long lastId;
        double retryAt, retrySeconds = FirstRetrySeconds, silentSince;
        string token;
        bool rateLimited; // The connection was made with a player's token.
        double backOffSeconds; // Above 0 from a 429 or 503 until the server accepts from the outbox again.
        double heldUntil;

        public Client(string url, string token = null)
        {
            var builder = new UriBuilder(url);
            builder.Scheme = builder.Scheme.Replace("http", "ws");
            builder.Path = builder.Path.TrimEnd('/') + "/v1/ws";
            address = builder.Uri;
            this.token = token;
            Connect();
        }

        /// <summary>(connected, reason), after the first attempt to connect and at each change.</summary>
        public event Action<bool, string> StatusChanged;

        /// <summary>Every call that fails, with or without a callback of its own.</summary>
        public event Action<Reply> Failed;

        /// <summary>(call, message) for each of the server's warnings. With no handler, they are logged.</summary>
        public event Action<string, string> Warned;

        /// <summary>The unit of the times in calls that state none: "s", "ms", ..., or a tick rate.</summary>
        public object TimeUnit { get; set; }

        public int OutboxLimit { get; set; } = 1000;

        /// <summary>How long the server may owe an answer before the connection is remade.</summary>
        public double TimeoutSeconds { get; set; } = 30;

        public bool Connected => connected == true;

        /// <summary>How many strokes, decisions and records wait in the outbox.</summary>
        public int Unacknowledged => calls.Count(call => call.Kept);

        double Now => clock.Elapsed.TotalSeconds;
        bool AnswerOwed => !Connected || calls.Exists(call => call.Sent);

        /// <summary>Use this token from the next connection on. The present one and the outbox stay.</summary>
        public void SetToken(string token) => this.token = token;

        /// <summary>Make any call, once. It fails with status 0 if the server cannot be reached.</summary>
        public void Call(string name, string model = null, Fields args = null, Action<Reply> done = null)
            => Ask(name, model, args ?? new Fields(), done, kept: false);

        public void Predict(string model, Fields args, Action<Reply> done)
            => Call("predict", model, args, done);

        /// <summary>
        /// The call act for each bot (handle, state, others), in one message. The result's actions
        /// have, in the same order, action and arrived, or else error and status.
        /// </summary>
        public void ActMany(IEnumerable<Fields> bots, Action<Reply> done)
            => Call("act_many", null, new Fields { ["bots"] = bots }, done);

        /// <summary>
        /// Send a stroke (player, points, objects, context) or a decision (player, action, episode,
        /// state, options), until it is acknowledged.
        /// </summary>
        public void Learn(string model, Fields stroke, Action<Reply> done = null)
            => Ask("learn", model, WithId(stroke), done, kept: true);

        /// <summary>Send player and rows, until they are acknowledged.</summary>
        public void Record(string model, Fields table, Action<Reply> done = null)
            => Ask("record", model, WithId(table), done, kept: true);

        /// <summary>Deliver what has arrived, and mend the connection. It never waits.</summary>
        public void Poll()
        {
            if (connection != null) ReadConnection();
            else if (!closed && Now >= retryAt) Connect();
            SendWaiting();
            // Callbacks come last, so one that throws or calls again finds the client in order.
            // Those that they add wait a frame: a retry that fails at once must not loop here.
            for (int due = callbacks.Count; due > 0 && callbacks.Count > 0; due--) callbacks.Dequeue()();
        }

        /// <summary>Hang up for good. Whatever is unanswered fails at the next Poll, the outbox too.</summary>
        public void Dispose()
        {
            closed = true;
            Drop("the client is closed");
        }

        static Fields WithId(Fields args)
        {
            var copy = new Fields();
            foreach (var field in args) copy[field.Key] = field.Value;
            if (!copy.TryGetValue("id", out object id) || id == null) copy["id"] = Guid.NewGuid().ToString("N");
            return copy;
        }

        void Ask(string name, string model, Fields args, Action<Reply> done, bool kept)
        {
            string id = (++lastId).ToString(CultureInfo.InvariantCulture);
            var message = new Fields { ["id"] = id, ["call"] = name, ["args"] = TimeUnits.Stated(name, args, TimeUnit) };
            if (model != null) message["model"] = model;
            byte[] bytes = Encoding.UTF8.GetBytes(Json.Write(message));
            var call = new Pending { Id = id, Name = name, Message = bytes, Done = done, Kept = kept };
            if (closed) Fail(call, "the client is closed", NoAnswer);
            else if (bytes.Length > MessageBytes) Fail(call, "the message is too large; send it in parts", TooLarge);
            else if (kept && Unacknowledged >= OutboxLimit) Fail(call, $"the outbox is full, at {OutboxLimit}", NoAnswer);
            else
            {
                calls.Add(call);
                SendWaiting();
            }
        }

        void Connect()
        {
            rateLimited = Regex.IsMatch(token ?? "", PlayersToken);
            connection = new Connection(address, token);
            silentSince = Now;
        }

        // Where a refusal is likely, the outbox goes one by one, so that none overtakes a refused one.
        void SendWaiting()
        {
            if (!Connected) return;
            bool oneByOne = rateLimited || backOffSeconds > 0, held = Now < heldUntil;
            foreach (Pending call in calls)
            {
                if (!call.Sent && !(call.Kept && held)) Send(call);
                held |= call.Kept && oneByOne;
            }
        }

        void BackOff()
        {
            if (Now < heldUntil) return;
            backOffSeconds = Math.Min(Math.Max(2 * backOffSeconds, FirstRetrySeconds), LongestRetrySeconds);
            heldUntil = Now + backOffSeconds;
        }

        void Send(Pending call)
        {
            if (!AnswerOwed) silentSince = Now;
            call.Sent = true;
            connection.Send(call.Message);
        }

        void ReadConnection()
        {
            // Read before the queue, so that answers which came ahead of the end are not lost.
            string ending = connection.Ending;
            if (connection.Opened && ending == null && !Connected)
            {
                silentSince = Now;
                SetStatus(true, "");
            }
            while (connection.Answers.TryDequeue(out Json answer))
            {
                Receive(answer);
                // The server reads a token only when a connection is made.
                if (answer["status"].Number == Expired) ending = answer["error"].Text;
            }
            if (ending != null) Drop(ending);
            else if (AnswerOwed && Now - silentSince > TimeoutSeconds) Drop("the server did not answer in time");
        }

        void Receive(Json answer)
        {
            silentSince = Now;
            retrySeconds = FirstRetrySeconds;
            // Answers come in order, so one without an id refuses the oldest message as unreadable.
            string id = answer["id"].Text, error = answer["error"].Text;
            Pending call = calls.Find(each => id == null ? each.Sent : each.Id == id);
            if (call == null) return;
            call.Sent = false;
            int status = error == null ? Success : (int)answer["status"].Number;
            if (error == null)
            {
                if (call.Kept) backOffSeconds = 0;
                Finish(call, new Reply { Result = answer["result"], Status = status });
            }
            else if (call.Kept && (status == TooFast || status == Busy)) BackOff();
            else if (!call.Kept || status != Expired) Fail(call, error, status);
        }

        void Fail(Pending call, string error, int status)
            => Finish(call, new Reply { Error = error, Status = status });

        void Finish(Pending call, Reply reply)
        {
            calls.Remove(call);
            reply.Call = call.Name;
            if (!reply.Ok) callbacks.Enqueue(() => Failed?.Invoke(reply));
            foreach (string warning in reply.Warnings) callbacks.Enqueue(() => Warn(call.Name, warning));
            if (call.Done != null) callbacks.Enqueue(() => call.Done(reply));
        }

        void Warn(string call, string message)
        {
            if (Warned != null) Warned(call, message);
#if UNITY_5_3_OR_NEWER
            else UnityEngine.Debug.LogWarning($"playprint: {call}: {message}");
#else
            else Console.Error.WriteLine($"playprint: {call}: {message}");
#endif
        }

        void Drop(string reason)
        {
            connection?.Close();
            connection = null;
            foreach (Pending call in calls.ToArray())
            {
                if (call.Kept && !closed) call.Sent = false;
                else Fail(call, reason, NoAnswer);
            }
            retryAt = Now + retrySeconds;
            retrySeconds = Math.Min(2 * retrySeconds, LongestRetrySeconds);
            SetStatus(false, reason);
        }

        void SetStatus(bool up, string reason)
        {
            if (connected != up) callbacks.Enqueue(() => StatusChanged?.Invoke(up, reason));
            connected = up;
        }
    }

    /// <summary>One attempt at a WebSocket. All that can wait happens here, on the thread pool.</summary>
    sealed class Connection
    {
        public readonly ConcurrentQueue<Json> Answers = new ConcurrentQueue<Json>();
        public volatile bool Opened;
        public volatile string Ending; // Why it ended, or null while it lasts.

        readonly ConcurrentQueue<byte[]> messages = new ConcurrentQueue<byte[]>();
        readonly SemaphoreSlim waiting = new SemaphoreSlim(0);
        readonly CancellationTokenSource stop = new CancellationTokenSource();

        public Connection(Uri address, string token)
        {
            Task.Run(() => Run(address, token));
        }

        public void Send(byte[] message)
        {
            messages.Enqueue(message);
            waiting.Release();
        }

        // Cancel would tear the socket down on the game's thread.
        public void Close() => stop.CancelAfter(0);

        async Task Run(Uri address, string token)
        {
            try
            {
                using (var socket = new ClientWebSocket())
                {
                    if (!string.IsNullOrEmpty(token)) socket.Options.SetRequestHeader("Authorization", "Bearer " + token);
                    await socket.ConnectAsync(address, stop.Token);
                    Opened = true;
                    await await Task.WhenAny(ReceiveAll(socket), SendAll(socket));
                    string reason = socket.CloseStatusDescription;
                    Ending = string.IsNullOrEmpty(reason) ? "the connection was lost" : reason;
                }
            }
            catch (Exception error) // Each runtime throws other kinds, and all mean: try again.
            {
                string what = Opened ? "the connection was lost" : "the server is away, or refused the token";
                Ending = $"{what} ({error.GetBaseException().Message})";
            }
            stop.Cancel();
        }

        async Task SendAll(ClientWebSocket socket)
        {
            while (true)
            {
                await waiting.WaitAsync(stop.Token);
                messages.TryDequeue(out byte[] message);
                await socket.SendAsync(new ArraySegment<byte>(message), WebSocketMessageType.Text, true, stop.Token);
            }
        }

        async Task ReceiveAll(ClientWebSocket socket)
        {
            var buffer = new ArraySegment<byte>(new byte[16384]);
            var message = new MemoryStream();
            while (true)
            {
                WebSocketReceiveResult part = await socket.ReceiveAsync(buffer, stop.Token);
                if (part.MessageType == WebSocketMessageType.Close) return;
                message.Write(buffer.Array, 0, part.Count);
                if (!part.EndOfMessage) continue;
                Answers.Enqueue(Json.Parse(Encoding.UTF8.GetString(message.GetBuffer(), 0, (int)message.Length)));
                message.SetLength(0);
            }
        }
    }

    /// <summary>A value in an answer. A missing field reads as null, so look-ups can be chained.</summary>
    public sealed class Json
    {
        public static readonly Json Null = new Json(null);
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
        static readonly HashSet<string> IdFields =
            new HashSet<string> { "id", "player", "opponent", "handle", "episode", "game", "stroke" };

        readonly object value;

        Json(object value)
        {
            this.value = value;
        }

        public bool IsNull => value == null;
        public bool IsTrue => true.Equals(value);

        /// <summary>The string, or null if this is none.</summary>
        public string Text => value as string;

        /// <summary>The number, or NaN if this is none.</summary>
        public double Number => value as double? ?? double.NaN;

        public IReadOnlyList<Json> Items => value as List<Json> ?? new List<Json>();
        public IReadOnlyDictionary<string, Json> Members => value as Dictionary<string, Json> ?? new Dictionary<string, Json>();

        public Json this[int index] => Items[index];
        public Json this[string name] => Members.TryGetValue(name, out Json member) ? member : Null;

        public override string ToString() => Write(this);

        public static Json Parse(string text) => new Reader(text).ReadAll();

        /// <summary>Write dictionaries, sequences, strings, numbers, booleans and enums as JSON.</summary>
        public static string Write(object value)
        {
            var text = new StringBuilder();
            Write(text, value);
            return text.ToString();
        }

        static void Write(StringBuilder text, object value)
        {
            if (value is Json) value = ((Json)value).value;
            if (value == null) text.Append("null");
            else if (value is bool) text.Append((bool)value ? "true" : "false");
            else if (value is string || value is char || value is Enum || value is Guid) WriteString(text, value.ToString());
            else if (IsInteger(value) || value is decimal) text.Append(Convert.ToString(value, Invariant));
            else if (value is double || value is float) WriteReal(text, value);
            else if (value is IDictionary) WriteMembers(text, (IDictionary)value);
            else if (value is IEnumerable) WriteItems(text, (IEnumerable)value);
            else throw new ArgumentException($"a {value.GetType().Name} cannot be sent; write a vector as new[] {{ v.x, v.y }}");
        }

        static bool IsInteger(object value)
            => value is int || value is long || value is uint || value is ulong
            || value is short || value is ushort || value is byte || value is sbyte;

        static void WriteReal(StringBuilder text, object value)
        {
            double number = Convert.ToDouble(value);
            bool finite = !double.IsNaN(number) && !double.IsInfinity(number);
            text.Append(finite ? ((IFormattable)value).ToString("R", Invariant) : "null");
        }

        static void WriteString(StringBuilder text, string value)
        {
            text.Append('"');
            foreach (char letter in value)
            {
                if (letter < ' ' || letter == '"' || letter == '\\') text.Append("\\u").Append(((int)letter).ToString("x4"));
                else text.Append(letter);
            }
            text.Append('"');
        }

        static void WriteMembers(StringBuilder text, IDictionary members)
        {
            string separator = "";
            text.Append('{');
            foreach (DictionaryEntry member in members)
            {
                string name = Convert.ToString(member.Key, Invariant);
                bool numericId = IdFields.Contains(name) && IsInteger(member.Value);
                WriteString(text.Append(separator), name);
                Write(text.Append(':'), numericId ? Convert.ToString(member.Value, Invariant) : member.Value);
                separator = ",";
            }
            text.Append('}');
        }

        static void WriteItems(StringBuilder text, IEnumerable items)
        {
            string separator = "";
            text.Append('[');
            foreach (object item in items)
            {
                Write(text.Append(separator), item);
                separator = ",";
            }
            text.Append(']');
        }

        sealed class Reader
        {
            const string EscapeLetters = "\"\\/bfnrt", EscapedLetters = "\"\\/\b\f\n\r\t";
            readonly string text;
            int position;

            public Reader(string text)
            {
                this.text = text;
            }

            public Json ReadAll()
            {
                Json whole = ReadValue();
                SkipSpace();
                if (position < text.Length) throw Unexpected();
                return whole;
            }

            Json ReadValue()
            {
                if (Take("{")) return new Json(ReadMembers());
                if (Take("[")) return new Json(ReadItems());
                if (Take("\"")) return new Json(ReadString());
                if (Take("true")) return new Json(true);
                if (Take("false")) return new Json(false);
                return Take("null") ? Null : new Json(ReadNumber());
            }

            Dictionary<string, Json> ReadMembers()
            {
                var members = new Dictionary<string, Json>();
                while (!Take("}"))
                {
                    if (members.Count > 0) Expect(",");
                    Expect("\"");
                    string name = ReadString();
                    Expect(":");
                    members[name] = ReadValue();
                }
                return members;
            }

            List<Json> ReadItems()
            {
                var items = new List<Json>();
                while (!Take("]"))
                {
                    if (items.Count > 0) Expect(",");
                    items.Add(ReadValue());
                }
                return items;
            }

            string ReadString()
            {
                var letters = new StringBuilder();
                for (char letter = Next(); letter != '"'; letter = Next())
                    letters.Append(letter == '\\' ? ReadEscape() : letter);
                return letters.ToString();
            }

            char ReadEscape()
            {
                char letter = Next();
                if (letter == 'u') return (char)Convert.ToInt32(new string(new[] { Next(), Next(), Next(), Next() }), 16);
                int index = EscapeLetters.IndexOf(letter);
                if (index < 0) throw Unexpected();
                return EscapedLetters[index];
            }

            double ReadNumber()
            {
                int start = position;
                while (position < text.Length && "0123456789+-.eE".IndexOf(text[position]) >= 0) position++;
                if (position == start) throw Unexpected();
                return double.Parse(text.Substring(start, position - start), NumberStyles.Float, Invariant);
            }

            char Next()
            {
                if (position == text.Length) throw Unexpected();
                return text[position++];
            }

            void SkipSpace()
            {
                while (position < text.Length && char.IsWhiteSpace(text[position])) position++;
            }

            bool Take(string word)
            {
                SkipSpace();
                if (string.CompareOrdinal(text, position, word, 0, word.Length) != 0) return false;
                position += word.Length;
                return true;
            }

            void Expect(string word)
            {
                if (!Take(word)) throw Unexpected();
            }

            FormatException Unexpected() => new FormatException($"not JSON, at character {position}");
        }
    }
}
