using System;

namespace Playprint.Runtime
{
    /// <summary>The runtime refused a call, which has changed nothing.</summary>
    public class PlayprintException : Exception
    {
        internal PlayprintException(string message) : base(message) { }
    }

    /// <summary>A value cannot be used, such as a time that runs backwards.</summary>
    public sealed class InvalidInputException : PlayprintException
    {
        internal InvalidInputException(string message) : base(message) { }
    }

    /// <summary>The bytes are no whole pack, or no whole profile.</summary>
    public sealed class DamagedDataException : PlayprintException
    {
        internal DamagedDataException(string message) : base(message) { }
    }

    /// <summary>The bytes were written by a later version of playprint.</summary>
    public sealed class NewerVersionException : PlayprintException
    {
        internal NewerVersionException(string message) : base(message) { }
    }

    /// <summary>The pack is for another job, or the profile was saved with another fit.</summary>
    public sealed class WrongModelException : PlayprintException
    {
        internal WrongModelException(string message) : base(message) { }
    }

    /// <summary>No path keeps within the bounds and clear of the forbidden discs.</summary>
    public sealed class NoPathException : PlayprintException
    {
        internal NoPathException(string message) : base(message) { }
    }
}
