using System;
using System.Runtime.InteropServices;

namespace Playprint.Runtime
{
    /// <summary>pp_error, which lives on the stack of each call.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeError
    {
        const int MessageBytes = 160;

        fixed byte message[MessageBytes];

        /// <summary>Throws the exception for a status, unless all went well.</summary>
        public void ThrowIfFailed(Status status)
        {
            if (status == Status.Ok) return;
            fixed (byte* text = message) throw ExceptionFor(status, Utf8.Read(text));
        }

        static Exception ExceptionFor(Status status, string text)
        {
            switch (status)
            {
                case Status.Invalid: return new InvalidInputException(text);
                case Status.Damaged: return new DamagedDataException(text);
                case Status.Newer: return new NewerVersionException(text);
                case Status.WrongModel: return new WrongModelException(text);
                case Status.OutOfMemory: return new OutOfMemoryException(text);
                case Status.NoPath: return new NoPathException(text);
                default: return new PlayprintException(text);
            }
        }
    }
}
